import type { LedgerEvent } from '../../events/vocabulary.js'
import type { Shift } from '../shift/state.js'
import { keysBehind } from './amendment.js'
import { plainLine } from './describe.js'
import { describePause } from './sentences.js'

export interface Step {
  seq: number
  at: string
  text: string
}

export interface CauseTrace {
  task: string
  /** The shift before the event at hand. */
  shift: Shift
  /** By seq. */
  steps: Map<number, Step>
  /** The latest shift-wide event of each type, and the latest amendment of each key: cited once it proves to matter. */
  causes: Map<string, Step>
  /** The last words on what is looked at again and again, so that only a change is told. */
  told: Map<string, string>
  /** The cited causes whose end has not been told yet. */
  obstacles: Set<string>
  /** The seq of the latest evidence of each kind about its latest commit. */
  evidence: Map<string, number>
}

const causeByCode = new Map([
  ['stopped', 'shift.stopped'],
  ['suspended', 'brief.suspended'],
  ['heart', 'heart.read'],
  ['revoked', 'autonomy.changed'],
  ['needs-launch', 'autonomy.changed'],
])

const evidenceByCode = new Map([
  ['guarded-files', ['files']],
  ['tests-changed', ['files', 'old-tests', 'old-code']],
  ['proves-nothing', ['old-code']],
  ['control-unknown', ['old-tests', 'old-code']],
  ['reviewer-objects', ['review']],
  ['witness-failed', ['failure']],
  ['flaky', ['failure']],
])

/** The steps that a hold rests on, such as " (see #31, #40)". */
export function evidenceBehind({ evidence }: CauseTrace, code: string): string {
  const seqs = evidenceByCode.get(code)?.flatMap((kind) => evidence.get(kind) ?? []) ?? []
  return seqs.length > 0 ? ` (see #${seqs.join(', #')})` : ''
}

export function stepOf({ seq, at }: LedgerEvent, text: string): Step {
  return { seq, at, text: plainLine(text) }
}

export function cite({ causes, steps, obstacles }: CauseTrace, ...names: string[]): void {
  for (const name of names) {
    const step = causes.get(name)
    if (!step) continue
    steps.set(step.seq, step)
    obstacles.add(name)
  }
}

/** A refusal does not say whose pause it met, so each that was in force is cited. */
function citePauses({ shift, steps, obstacles }: CauseTrace, now: string): void {
  for (const { seq, at, ...data } of [...shift.hosts.values()].flatMap((host) => [...host.pauses.values()])) {
    if (data.until !== null && Date.parse(data.until) <= Date.parse(now)) continue
    steps.set(seq, { seq, at, text: plainLine(describePause(data)) })
    obstacles.add('agent.paused')
  }
}

export function citeBehind(trace: CauseTrace, { data, at }: LedgerEvent<'lease.refused' | 'merge.refused'>): void {
  if (data.code === 'agent-paused') citePauses(trace, at)
  else cite(trace, causeByCode.get(data.code) ?? '', ...keysBehind(data.code))
}

export function ifChanged({ told }: CauseTrace, topic: string, text: string | undefined): string | undefined {
  if (text === undefined || told.get(topic) === text) return undefined
  told.set(topic, text)
  return text
}
