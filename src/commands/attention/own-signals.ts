import type { Config } from '../../documents/config.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { markOf, quote, type Signal } from '../../projections/attention/signal.js'
import { oneLine } from '../../projections/text.js'
import type { Scene } from './desk.js'

type OwnSignal = Config['attention']['signals'][number]

/** As `grep` does, a command may exit with 1 to say that it found nothing. */
async function look({ world, mind }: Scene, { glob, command }: OwnSignal): Promise<string[]> {
  if (!command) return world.files.glob(mind.root, glob ?? '')
  const options = {
    cwd: mind.root,
    env: { SHIFTLEDGER_AUTOMATION: 'attention' },
    timeout: limits.signalMs,
    group: true,
  }
  const { exitCode, stdout, stderr, error } = await world.exec(command, options)
  const foundNothing = exitCode === 1 && stderr === '' && /^0?$/.test(stdout.trim())
  if (error !== undefined && !foundNothing) throw new Failure('signal-failed', world.mask(error))
  return stdout.split('\n').flatMap((line) => line.trim() || [])
}

function signalFrom({ name, threshold, action, glob }: OwnSignal, found: string[]): Signal[] {
  const count = !glob && /^\d{1,15}$/.test(found.join('\n')) ? Number(found[0]) : found.length
  if (count < threshold) return []
  const headline = oneLine(`${name}: ${count}${glob && !action ? `, in ${glob}` : ''}`)
  return [{ name: `own:${name}`, count, mark: markOf(found), headline, command: action ?? null, items: [] }]
}

/** One that fails is itself a signal, and keeps no other from showing. */
function failedSignal({ name }: OwnSignal, reason: string): Signal[] {
  const items = [{ text: quote(reason), command: null }]
  const headline = oneLine(`Your signal ${name} failed`)
  const failure = `${headline}: ${reason}`
  return [{ name: `own:${name}`, count: 1, mark: 'failed', headline, command: null, items, failure }]
}

/** The signals that the person has configured. `trusted` is false for a Mind whose commands may not be run. */
export async function ownSignals(scene: Scene, trusted: boolean): Promise<Signal[]> {
  const looks = scene.settings.signals
    .filter(({ threshold }) => threshold > 0)
    .map((signal) =>
      signal.command && !trusted
        ? failedSignal(signal, 'a hook runs commands only for a registered Mind; run shiftledger init there')
        : look(scene, signal).then(
            (found) => signalFrom(signal, found),
            (error) => failedSignal(signal, messageOf(error)),
          ),
    )
  return (await Promise.all(looks)).flat()
}
