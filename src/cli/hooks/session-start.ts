import { noteHookOutcome } from '../../adapters/home/hook-failures.js'
import { homePath } from '../../adapters/home/index.js'
import { openWorld } from '../../commands/real-world.js'
import { messageOf } from '../../failure.js'
import { limits, second } from '../../limits.js'
import { clip, isoTime, shortTime } from '../../projections/text.js'
import { briefRound } from '../briefing/round.js'
import type { Call } from '../command.js'
import { textOption } from '../options.js'
import { isInsideAgent } from '../person.js'

/** What an editor takes from a hook. */
const contextChars = 10_000

/** The editor shows `systemMessage` to the person, and gives `additionalContext` to its agent. */
function tell(text: string): void {
  const block = clip(text, contextChars)
  const output = {
    systemMessage: block,
    hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext: block },
  }
  process.stdout.write(`${JSON.stringify(output)}\n`)
}

/** Briefs the person if it is due, and says whether it was. It never fails, and ends the process at its time limit. */
export async function sessionStart(options: Call['options']): Promise<boolean> {
  if (isInsideAgent()) return false
  const home = homePath(textOption({ options }, 'home'))
  const troubles: string[] = []
  const world = openWorld(home, (message) => troubles.push(message))

  async function note(): Promise<void> {
    const place = textOption({ options }, 'mind') ?? process.cwd()
    const failure = `at ${shortTime(isoTime(Date.now()))} in ${place}: ${world.mask(troubles.join('\n'))}`
    await noteHookOutcome(home, place, troubles.length > 0 ? failure : undefined)
  }
  const timer = setTimeout(() => {
    troubles.push(`it took over ${limits.sessionStartMs / second} seconds, and gave up.`)
    note().finally(() => process.exit(0))
  }, limits.sessionStartMs)

  let text = ''
  try {
    const round = await briefRound(world, options, true)
    text = round.text
    if (text !== '') tell(text)
    troubles.push(...round.errors.map(messageOf), ...round.json.signals.flatMap(({ failure }) => failure ?? []))
    await world.close()
  } catch (error) {
    troubles.push(messageOf(error))
  }
  // With a home that cannot be written there is nowhere to note it, and `doctor` finds that by itself.
  await note().catch(() => undefined)
  clearTimeout(timer)
  return text !== ''
}
