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

/** What runs many times a night, or keeps someone waiting, has a bundle of its own, which loads sooner. */
async function run(args: string[]): Promise<number> {
  const [first = '', second] = args
  const wantsHelp = args.some((arg) => arg === '--help' || arg === '-h')
  const command = /^[a-z]+$/.test(first) && !wantsHelp ? first : 'other'
  if (args.length === 2 && first === 'hook' && second === 'pre-tool-use')
    return loadBundle<typeof import('./hooks/pre-tool-use.js')>('pre-tool-use', command).preToolUse()
  forgiveClosedPipes()
  if (command === 'report' && args.length > 1)
    return loadBundle<typeof import('./report.js')>('report', command).report(args.slice(1))
  if (command === 'tick' || command === 'run' || command === 'supervise')
    return loadBundle<typeof import('./watcher.js')>('watcher', command).runWatcher(args)
  const runProgram = (): Promise<number> =>
    loadBundle<typeof import('./program.js')>('program', command).runProgram(args)
  if (first === 'briefing' || (first === 'hook' && second === 'session-start'))
    return loadBundle<typeof import('./quick-briefing.js')>('quick-briefing', command).quickBriefing(args, runProgram)
  return runProgram()
}

dropPgpassWarning()

void run(process.argv.slice(2)).then((status) => {
  process.exitCode = status
})
