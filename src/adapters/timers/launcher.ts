import { userInfo } from 'node:os'
import { delimiter, isAbsolute, join } from 'node:path'
import * as z from 'zod'
import { shellWord } from '../../text/shell.js'
import { selfCommand } from '../installation.js'
import { schedulerKinds } from '../ports/timers.js'

/** What was resolved at install. A scheduler starts its job with next to no environment. */
export const settingsSchema = z.object({
  kind: z.enum(schedulerKinds),
  path: z.string(),
  shell: z.string(),
  proxy: z.record(z.string(), z.string()).default({}),
})
export type Settings = z.infer<typeof settingsSchema>

const proxyVariables = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()])

export function settingsNow(kind: Settings['kind']): Settings {
  const folders = new Set((process.env.PATH ?? '').split(delimiter).filter(isAbsolute))
  const proxy = Object.fromEntries(
    proxyVariables.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])),
  )
  return { kind, path: [...folders].join(delimiter), shell: process.env.SHELL || userInfo().shell || '/bin/sh', proxy }
}

export function timerPaths(home: string): Record<'folder' | 'script' | 'settings' | 'env' | 'log', string> {
  const folder = join(home, '_timer')
  const [script, settings] = [join(folder, 'dispatch.sh'), join(folder, 'settings.json')]
  return { folder, script, settings, env: join(folder, 'env'), log: join(folder, 'last-pass.log') }
}

/** The script that every scheduler starts, so that only its path has to survive their quoting. */
export function launcher(home: string, { path, shell, proxy }: Settings): string {
  const { env, log } = timerPaths(home)
  const [node, program] = selfCommand.map(shellWord)
  const args = `dispatch --home ${shellWord(home)}`
  const variables = Object.entries({ PATH: path, ...proxy }).map(([name, value]) => `${name}=${shellWord(value)}`)
  return `#!/bin/sh
# Written by \`shiftledger timer install\`. Put settings of your own in the file env, beside this one.
exec </dev/null >${shellWord(log)} 2>&1
export ${variables.join(' ')}
if [ -f ${shellWord(env)} ]; then set -a; . ${shellWord(env)}; set +a; fi
if [ -x ${node} ] && [ -f ${program} ]; then exec ${node} ${program} ${args}; fi

# An upgrade has moved it. Version managers are often set up only in an interactive shell.
for mode in '-l' '-l -i'; do
  if ${shellWord(shell)} $mode -c 'shiftledger --version' >/dev/null 2>&1; then
    exec ${shellWord(shell)} $mode -c ${shellWord(`exec shiftledger ${args}`)}
  fi
done
echo 'shiftledger has moved, and the login shell cannot find it. Install it, then run: shiftledger timer install'
exit 127
`
}
