import { Command, CommanderError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import type { RealWorld } from '../commands/real-world.js'
import { Failure } from '../failure.js'
import type { Call, CommandSpec, Reply } from './command.js'
import { commonOptions, overview, wordsOf } from './help.js'
import { respond, warn } from './output.js'

async function perform(spec: CommandSpec, command: Command): Promise<Reply> {
  const options: Call['options'] = command.optsWithGlobals()
  let opening: Promise<RealWorld> | undefined
  const open = async (): Promise<RealWorld> => {
    const [{ openWorld }, { homePath }] = await Promise.all([
      import('../commands/real-world.js'),
      import('../adapters/home/index.js'),
    ])
    return openWorld(homePath(typeof options.home === 'string' ? options.home : undefined), warn)
  }
  const { handler } = await spec.load()
  try {
    return await handler({ args: command.args, options, world: () => (opening ??= open()) })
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

/** The words of the command at which a parse ended, such as `shiftledger automation new`. */
function wordsReached(command: Command): string[] {
  const [word = ''] = command.args
  const next = command.commands.find((child) => [child.name(), ...child.aliases()].includes(word))
  return [command.name(), ...(next ? wordsReached(next) : [])]
}

/** Only a command line that may end in the overview pays for a look at the configuration. */
async function listedFor(catalog: CommandSpec[], args: string[]): Promise<CommandSpec[]> {
  const mayShow = args.length === 0 || args.some((word) => ['--help', '-h', 'help'].includes(word))
  const hasStore = mayShow && (await (await import('./store-named.js')).isStoreNamed())
  return catalog.filter(({ needsStore }) => hasStore || !needsStore)
}

/** Parses a command line, runs its command, and returns the exit status. */
export function runCommandLine(catalog: CommandSpec[], args: string[]): Promise<number> {
  let chosen: (() => Promise<Reply>) | undefined
  const program = new Command('shiftledger')
    .version(manifest.version)
    .exitOverride()
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => undefined })
  for (const [flags, meaning] of Object.entries(commonOptions)) program.option(flags, meaning)
  for (const spec of catalog) {
    register(program, spec, (command) => {
      chosen = () => perform(spec, command)
    })
  }
  return respond(args.includes('--json'), async () => {
    const listed = await listedFor(catalog, args)
    program.helpInformation = () => overview(listed)
    try {
      program.parse(args.length === 0 ? ['--help'] : args, { from: 'user' })
    } catch (error) {
      if (!(error instanceof CommanderError)) throw error
      const cause = error.code === 'commander.help' ? 'a command is missing' : error.message.replace(/^error: /, '')
      const help = [...wordsReached(program), '--help'].join(' ')
      if (error.exitCode !== 0) throw new Failure('usage', `${cause}\n\`${help}\` shows how to use it.`)
    }
    return chosen?.() ?? { json: undefined, text: '' }
  })
}
