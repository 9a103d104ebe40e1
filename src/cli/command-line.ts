import { Command, CommanderError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import type { RealPorts } from '../commands/real-ports.js'
import { Failure } from '../failure.js'
import type { Call, CommandSpec, Reply } from './command.js'
import { commonOptions, overview, wordsOf } from './help.js'
import { respond, warn } from './output.js'

/** Opens the ports for the home that `--home` names, or else for the usual one. */
export type OpenPorts = (home: string | undefined) => Promise<RealPorts>

export const openRealPorts: OpenPorts = async (home) => {
  const [{ openPorts }, { homePath }] = await Promise.all([
    import('../commands/real-ports.js'),
    import('../adapters/home/index.js'),
  ])
  return openPorts(homePath(home), warn)
}

async function perform(spec: CommandSpec, command: Command, openPorts: OpenPorts): Promise<Reply> {
  const options: Call['options'] = command.optsWithGlobals()
  let opening: Promise<RealPorts> | undefined
  const open = (): Promise<RealPorts> => openPorts(typeof options.home === 'string' ? options.home : undefined)
  const { handler } = await spec.load()
  try {
    return await handler({ args: command.args, options, ports: () => (opening ??= open()) })
  } finally {
    await (await opening)?.close()
  }
}

function addToList(item: string, list?: string): string {
  return list === undefined ? item : `${list},${item}`
}

function register(program: Command, spec: CommandSpec, onRun: (command: Command) => void): void {
  const words = wordsOf(spec)
  // A group, such as `automation`, shows the example of its first command.
  const command = words.reduce(
    (parent, word) =>
      parent.commands.find((child) => child.name() === word) ??
      parent.command(word).addHelpText('after', `\nExample:\n  shiftledger ${spec.example}`),
    program,
  )
  for (const argument of spec.usage.split(' ').slice(words.length)) command.argument(argument)
  for (const [flags, meaning] of Object.entries(spec.options ?? {})) {
    if (flags.endsWith(',...>')) command.option(flags, meaning, addToList)
    else command.option(flags, meaning)
  }
  if (spec.alias) command.alias(spec.alias)
  command.description(spec.summary).action(() => onRun(command))
}

/** The commands that a parse went through, such as `shiftledger`, `automation` and `new`. */
function commandsReached(command: Command): Command[] {
  const [word = ''] = command.args
  const next = command.commands.find((child) => [child.name(), ...child.aliases()].includes(word))
  return [command, ...(next ? commandsReached(next) : [])]
}

/** Commander takes a misspelt verb for a surplus argument in `drafts aprove`, and for no verb in `help aprove`. */
function causeOf({ code, message }: CommanderError, reached: Command | undefined): string {
  const verb = reached?.commands.length ? reached.args.find((word) => word !== 'help') : undefined
  if (verb && ['commander.help', 'commander.excessArguments'].includes(code)) return `unknown command '${verb}'`
  return code === 'commander.help' ? 'a command is missing' : message.replace(/^error: /, '')
}

function wrongUsage(error: CommanderError, program: Command): Failure {
  const reached = commandsReached(program)
  const help = [...reached.map((command) => command.name()), '--help'].join(' ')
  return new Failure('usage', `${causeOf(error, reached.at(-1))}\n\`${help}\` shows how to use it.`)
}

/** Only a command line that may end in the overview pays for a look at the configuration. */
async function listedFor(catalog: CommandSpec[], args: string[]): Promise<CommandSpec[]> {
  const mayShow = args.length === 0 || args.some((word) => ['--help', '-h', 'help'].includes(word))
  const hasStore = mayShow && (await (await import('./help.js')).isStoreNamed())
  return catalog.filter(({ needsStore }) => hasStore || !needsStore)
}

/** Commander's own `help` reads only one word, and would answer `help automation new` with the group's help. */
function withHelpFlag(catalog: CommandSpec[], args: string[]): string[] {
  const [first, ...words] = args
  const isCommand = catalog.some(
    (spec) => words.length > 1 && wordsOf(spec)[0] === words[0] && [wordsOf(spec)[1], spec.alias].includes(words[1]),
  )
  if (first === 'help' && isCommand) return [...words, '--help']
  return args.length === 0 ? ['--help'] : args
}

/** Parses a command line, runs its command, and returns the exit status. */
export function runCommandLine(catalog: CommandSpec[], args: string[], openPorts = openRealPorts): Promise<number> {
  let chosen: (() => Promise<Reply>) | undefined
  const program = new Command('shiftledger')
    .version(manifest.version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
  for (const [flags, meaning] of Object.entries(commonOptions)) program.option(flags, meaning)
  for (const spec of catalog) {
    register(program, spec, (command) => {
      chosen = () => perform(spec, command, openPorts)
    })
  }
  return respond(args.includes('--json'), async () => {
    const listed = await listedFor(catalog, args)
    program.helpInformation = () => overview(listed)
    try {
      program.parse(withHelpFlag(catalog, args), { from: 'user' })
    } catch (error) {
      if (!(error instanceof CommanderError)) throw error
      if (error.exitCode !== 0) throw wrongUsage(error, program)
    }
    return chosen?.() ?? { json: undefined, text: '' }
  })
}
