import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import which from 'which'
import { run } from '../run.js'

/** The runtime's own programs. It would look for them beside our bundle, and go on without. */
export function vendored(): Record<'seccomp' | 'javaAgent', string> {
  const root = dirname(createRequire(import.meta.url).resolve('@anthropic-ai/sandbox-runtime/package.json'))
  return {
    seccomp: join(root, 'vendor', 'seccomp', process.arch, 'apply-seccomp'),
    javaAgent: join(root, 'vendor', 'java-proxy-agent', 'srt-proxy-agent.jar'),
  }
}

const packages = { bwrap: 'bubblewrap', socat: 'socat', rg: 'ripgrep' }

async function whyNotOnLinux(): Promise<string | undefined> {
  const missing = Object.entries(packages).flatMap(([program, name]) =>
    which.sync(program, { nothrow: true }) ? [] : name,
  )
  if (missing.length > 0) return `Install ${missing.join(', ')}, as with \`sudo apt-get install ${missing.join(' ')}\`.`
  const asRoot = process.geteuid?.() === 0 ? ['--cap-add', 'CAP_SETFCAP'] : []
  const namespaces = ['--unshare-user', '--unshare-pid', '--unshare-net', '--cap-drop', 'ALL', ...asRoot]
  const mounts = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc']
  const { error } = await run(['bwrap', ...namespaces, ...mounts, vendored().seccomp, 'true'])
  const mend = 'Allow user namespaces: on Ubuntu, `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`.'
  return error && `bubblewrap says "${error}". ${mend}`
}

async function whyNotOnMacOs(): Promise<string | undefined> {
  const { error } = await run(['/usr/bin/sandbox-exec', '-p', '(version 1)(allow default)', 'true'])
  return error && `sandbox-exec says "${error}". Run shiftledger outside any other sandbox.`
}

/** Why no sandbox can start on this machine, with the mend. */
export async function whyNoSandbox(): Promise<string | undefined> {
  const reason = await (process.platform === 'darwin' ? whyNotOnMacOs() : whyNotOnLinux())
  return reason && `The sandbox cannot start. ${reason}`
}
