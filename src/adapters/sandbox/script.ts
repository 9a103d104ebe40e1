// The shell on either side of the runtime's own command line.
import { shellWord } from '../../text/shell.js'
import { loopbackHost } from './policy.js'

/** Where the runtime's proxy is, inside a sandbox on Linux. */
const proxyPort = 3128

/** The sandbox has a loopback of its own, so each allowed port of the machine's is relayed to it. */
function relays(hosts: string[], proxyToken: string): string[] {
  const ports = new Map(
    hosts.flatMap((host) => (loopbackHost.test(host) ? [[Number(host.split(':').at(-1)), host]] : [])),
  )
  const proxy = `proxyport=${proxyPort},proxyauth=srt:${proxyToken}`
  const isListening = (port: number): string =>
    `grep -qs ':${port.toString(16).toUpperCase().padStart(4, '0')} 0*:0000 0A' /proc/net/tcp /proc/net/tcp6`
  return [
    ...[...ports].map(([port, host]) => {
      const ends = [`TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr`, `PROXY:127.0.0.1:${host},${proxy}`]
      return `(socat ${ends.map(shellWord).join(' ')} </dev/null >/dev/null 2>&1 &)`
    }),
    ...[proxyPort, ...ports.keys()].map(
      (port) => `for _ in {1..200}; do ${isListening(port)} && break; sleep 0.005; done`,
    ),
  ]
}

interface Start {
  command: string[]
  cwd: string
  /** These beat the runtime's. */
  env: Record<string, string>
  hosts: string[]
  proxyToken: string
}

export function innerScript({ command, cwd, env, hosts, proxyToken }: Start): string {
  const isLinux = process.platform === 'linux'
  const exported = Object.entries(env).map(([name, value]) => `${name}=${shellWord(value)}`)
  const start = [...(isLinux ? ['env', '--default-signal=TERM', 'sh', '-c', 'exec "$@"', 'sh'] : []), ...command]
  return [
    ...(isLinux ? relays(hosts, proxyToken) : []),
    `export ${exported.join(' ')}`,
    `cd ${shellWord(cwd)} || exit 127`,
    `exec ${start.map(shellWord).join(' ')}`,
  ].join('\n')
}

/**
 * A session is ended by a SIGTERM to each of its processes. bubblewrap would answer that by killing the rest at once,
 * so it ignores it. And as it leaves our process group, the output goes through two `cat`s that can be suspended.
 */
export function outerScript(wrapped: string, isSession: boolean): string {
  if (!isSession || process.platform !== 'linux') return `exec ${wrapped}`
  return `trap '' TERM; set -o pipefail; { ${wrapped} 2>&1 >&3 3>&- | cat >&2; } 3>&1 | cat`
}
