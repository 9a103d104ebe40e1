import type { StepReport } from '../../events/home/attention.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../projections/text.js'
import type { Scene } from './desk.js'

export type Outcome = Omit<StepReport, 'step'>

/** One step of a chain. With `dryRun` it changes and starts nothing, and says what it would do. */
export interface Step {
  name: StepReport['step']
  enabled: boolean
  run(dryRun: boolean): Promise<Outcome>
}

export const empty = (detail: string): Outcome => ({ outcome: 'empty', detail })
export const ran = (detail: string): Outcome => ({ outcome: 'ran', detail })

/** What was done, and what went wrong on the way. */
export function outcomeOf(done: string, troubles: string[]): Outcome {
  return troubles.length === 0 ? ran(done) : { outcome: 'failed', detail: [...new Set(troubles), done].join('; ') }
}

/** A step that throws has failed, and costs the next one nothing. */
export async function reportOf({ name, enabled, run }: Step, dryRun: boolean): Promise<StepReport> {
  if (!enabled) return { step: name, outcome: 'off', detail: `attention.${name}.enabled is false` }
  const { outcome, detail } = await run(dryRun).catch(
    (error): Outcome => ({ outcome: 'failed', detail: messageOf(error) }),
  )
  return { step: name, outcome, detail: clip(oneLine(detail), limits.itemChars) }
}

/** The output of a command that replaces a step. Like an automation, it gets no briefing and cannot act as the person. */
export async function ask({ world, mind, settings }: Scene, command: string[], input: unknown): Promise<string> {
  const { stdout, error } = await world.exec(command, {
    cwd: mind.root,
    input: `${JSON.stringify(input)}\n`,
    env: { SHIFTLEDGER_AUTOMATION: 'attention', SHIFTLEDGER_HOME: world.home.path },
    timeout: settings.step_timeout,
    group: true,
  })
  if (error === undefined) return world.mask(stdout)
  throw new Failure('step-failed', `${command[0]} failed: ${clip(error, 300)}`)
}

export function linesIn(output: string): string[] {
  return output.split('\n').flatMap((line) => oneLine(line).replace(/^[-*] /, '') || [])
}
