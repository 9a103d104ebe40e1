import type { Mind } from '../../adapters/ports/mind.js'
import type { Config } from '../../documents/config.js'
import type { Brief } from '../../events/brief.js'
import { messageOf } from '../../failure.js'
import type { Ports } from '../ports.js'
import type { ShiftRef } from '../shift/context.js'

/** What the checks look at. */
export interface DoctorContext {
  ports: Ports
  mind: Mind
  config: Config
  /** The shift that is open or due next. `brief` is undefined when it does not read. */
  next: { ref: ShiftRef; brief: Brief | undefined } | undefined
  /** Send a real notification through each channel. */
  trialPush: boolean
  /** Give each agent a tiny task. */
  live: boolean
  signal: AbortSignal
}

/** Null is what the agent did not say. */
export interface Cost {
  tokens: number | null
  costUsd: number | null
  seconds: number
}

/** The message of a failure or a warning ends with its mend. */
export interface Outcome {
  status: 'ok' | 'warning' | 'failed'
  message: string
  /** Of a check that ran an agent. */
  cost?: Cost
}

export interface Check extends Outcome {
  name: string
}

/** Related checks. Families run side by side. */
export type CheckGroup = (context: DoctorContext) => Promise<Check[]>

export const ok = (message: string): Outcome => ({ status: 'ok', message })
export const warning = (message: string): Outcome => ({ status: 'warning', message })
export const failed = (message: string): Outcome => ({ status: 'failed', message })

/** For an adapter's `diagnose`, which says what is wrong or nothing. */
export function unless(problem: string | undefined, fine: string): Outcome {
  return problem === undefined ? ok(fine) : failed(problem)
}

/** A look that throws is a failed check, and costs no other its turn. */
export async function check(name: string, look: () => Promise<Outcome> | Outcome): Promise<Check> {
  try {
    return { name, ...(await look()) }
  } catch (error) {
    return { name, ...failed(messageOf(error)) }
  }
}
