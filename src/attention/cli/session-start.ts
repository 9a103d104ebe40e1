import { homePath } from '../../adapters/home/index.js'
import type { Call } from '../../cli/command.js'
import { isInsideAgent } from '../../cli/dialogue.js'
import { textOption } from '../../cli/options.js'
import { openPorts } from '../../commands/real-ports.js'
import { messageOf } from '../../failure.js'
import { limits, second } from '../../limits.js'
import { clip } from '../../text/printable.js'
import { isoTime, shortTime } from '../../text/wording.js'
import { noteHookOutcome } from '../adapters/hook-failures.js'
import { briefRound } from './briefing.js'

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
  const ports = openPorts(home, (message) => troubles.push(message))

  async function note(): Promise<void> {
    const place = textOption({ options }, 'mind') ?? process.cwd()
    const failure = `at ${shortTime(isoTime(Date.now()))} in ${place}: ${ports.mask(troubles.join('\n'))}`
    await noteHookOutcome(home, place, troubles.length > 0 ? failure : undefined)
  }
  const timer = setTimeout(() => {
    troubles.push(`it took over ${limits.sessionStartMs / second} seconds, and gave up.`)
    note().finally(() => process.exit(0))
  }, limits.sessionStartMs)

  let text = ''
  try {
    const round = await briefRound(ports, options, true)
    text = round.text
    if (text !== '') tell(text)
    troubles.push(...round.errors.map(messageOf), ...round.json.signals.flatMap(({ failure }) => failure ?? []))
    await ports.close()
  } catch (error) {
    troubles.push(messageOf(error))
  }
  // With a home that cannot be written there is nowhere to note it, and `doctor` finds that by itself.
  await note().catch(() => undefined)
  clearTimeout(timer)
  return text !== ''
}
