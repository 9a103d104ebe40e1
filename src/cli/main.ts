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
  const [first, ...rest] = args
  if (args.join(' ') === 'hook pre-tool-use') return require('./pre-tool-use.cjs').preToolUse()
  forgiveClosedPipes()
  const isReport = first === 'report' && rest.length > 0 && !rest.some((arg) => arg === '--help' || arg === '-h')
  if (isReport) return require('./report.cjs').report(rest)
  const status = await require('./program.cjs').runProgram(args)
  // An editor's session must start, even if its settings call the hook wrongly.
  return first === 'hook' && rest[0] === 'session-start' ? 0 : status
}

dropPgpassWarning()

void run(process.argv.slice(2)).then((status) => {
  process.exitCode = status
})
