import { loadBundle } from './bundle.js'

/** `| head` closes the pipe early. The command goes on to its end, and exits with its own status. */
function forgiveClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined)
}

/** The PostgreSQL driver warns of its next version at every command that reads ~/.pgpass. No user can act on that. */
function dropPgpassWarning(): void {
  const listeners = process.listeners('warning')
  process.removeAllListeners('warning').on('warning', (warning) => {
    if (!warning.message.startsWith('pgpass support is deprecated')) for (const listener of listeners) listener(warning)
  })
}

/** A worker calls the tool hook and `report` many times a session, so each has a small bundle of its own. */
async function run(args: string[]): Promise<number> {
  const [first = '', second] = args
  const wantsHelp = args.some((arg) => arg === '--help' || arg === '-h')
  const command = /^[a-z]+$/.test(first) && !wantsHelp ? first : 'other'
  if (args.length === 2 && first === 'hook' && second === 'pre-tool-use')
    return loadBundle<typeof import('./hooks/pre-tool-use.js')>('pre-tool-use', command).preToolUse()
  forgiveClosedPipes()
  if (first === 'confine') return loadBundle<typeof import('./confine.js')>('confine', first).confine(args.slice(1))
  if (command === 'report' && args.length > 1)
    return loadBundle<typeof import('./report.js')>('report', command).report(args.slice(1))
  const status = await loadBundle<typeof import('./program.js')>('program', command).runProgram(args)
  // An editor's session must start, even if its settings call the hook wrongly.
  return first === 'hook' && second === 'session-start' ? 0 : status
}

dropPgpassWarning()

void run(process.argv.slice(2)).then((status) => {
  process.exitCode = status
})
