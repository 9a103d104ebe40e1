import { parseArgs } from 'node:util'
import { homePath } from '../adapters/home/path.js'
import { stillQuiet } from '../adapters/home/quiet.js'
import { questionOf } from './briefing/question.js'
import type { Call } from './command.js'
import { isInsideAgent } from './person.js'

const [text, flag] = [{ type: 'string' }, { type: 'boolean' }] as const

function optionsIn(args: string[]): Call['options'] | undefined {
  try {
    return parseArgs({ args, options: { home: text, mind: text, config: text, json: flag, force: flag, full: flag } })
      .values
  } catch {
    return undefined
  }
}

async function briefInFull(home: string, options: Call['options']): Promise<number> {
  const [{ openWorld }, { handler }, { respond, warn }] = await Promise.all([
    import('../commands/real-world.js'),
    import('./handlers/briefing.js'),
    import('./output.js'),
  ])
  const world = openWorld(home, warn)
  return respond(options.json === true, () =>
    handler({ args: [], options, world: async () => world }).finally(world.close),
  )
}

/** `briefing` and `hook session-start`, which load no more than their answer needs. Returns the exit status. */
export async function quickBriefing(args: string[], runProgram: () => Promise<number>): Promise<number> {
  const isHook = args[0] === 'hook'
  const options = optionsIn(args.slice(isHook ? 2 : 1))
  if (!options || (isHook && options.json)) {
    const status = await runProgram()
    return isHook ? 0 : status
  }
  if (isInsideAgent() && !options.json) return 0
  const home = homePath(typeof options.home === 'string' ? options.home : undefined)
  const quiet = options.force || isInsideAgent() ? undefined : stillQuiet(home, questionOf(options, isHook))
  if (quiet && options.json) process.stdout.write(`${JSON.stringify(quiet.reply)}\n`)
  if (quiet) return 0
  if (!isHook) return briefInFull(home, options)
  await (await import('./hooks/session-start.js')).sessionStart(options)
  return 0
}
