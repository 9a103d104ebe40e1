import { hash } from 'node:crypto'
import { type Refusal, refusal } from '../../events/refusals.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { automationCommand, shellWord } from '../../text/shell.js'
import type { Schedule, Terms } from '../events.js'
import type { AutomationRecord, AutomationRef } from '../projections/state.js'
import { isSameSchedule } from './schedule.js'

/** What runs have learned. No approval covers it. */
export interface Pattern {
  playbook: string
  /** Oldest first. */
  lessons: string[]
}

/** automations/SLUG.md, with its defaults filled in. A section that is absent is empty. */
export interface Manifest {
  title: string
  enabled: boolean
  /** Null when it runs only by hand. */
  schedule: Schedule | null
  agent: string
  model?: string
  effort?: string
  permissions?: string
  timeoutMinutes: number
  catchupHours: number
  outputDir: string
  shared: boolean
  notify: boolean
  learning: boolean
  prompt: string
  outputInstructions: string
  notification: string
  pattern: Pattern
  /** What its writer may have meant otherwise. */
  remarks: string[]
}

/** A manifest as it was just read. `terms` says why not, when it or its agent cannot be made sense of. */
export interface Candidate extends AutomationRef {
  manifest: Manifest | undefined
  terms: Terms | Refusal
}

export type Runnable = Candidate & { manifest: Manifest; terms: Terms }

export function isRunnable<Read extends Candidate>(candidate: Read): candidate is Read & Runnable {
  return candidate.manifest !== undefined && !('code' in candidate.terms)
}

/** `agent` is as the configuration defines it. The manifest's own model, effort and permissions beat the agent's. */
export function termsOf(
  manifest: Manifest,
  agent: Terms['agent'] & Pick<Terms, 'model' | 'effort' | 'permissions'>,
): Terms {
  const { name, kind, command, allowedTools } = agent
  return {
    prompt: manifest.prompt,
    outputInstructions: manifest.outputInstructions || undefined,
    agent: { name, kind, command, allowedTools },
    permissions: manifest.permissions ?? agent.permissions,
    model: manifest.model ?? agent.model,
    effort: manifest.effort ?? agent.effort,
    timeoutMinutes: manifest.timeoutMinutes,
    outputDir: manifest.outputDir,
    learning: manifest.learning || undefined,
  }
}

/** Each field that is set, as a person is shown it. The fingerprint is drawn from these, so it covers nothing unseen. */
function fieldsOf({ agent, ...terms }: Terms): Map<string, string> {
  const fields = {
    agent: `${agent.name} (${agent.kind})`,
    command: agent.command?.map(shellWord).join(' '),
    'allowed tools': agent.allowedTools.map(shellWord).join(' '),
    permissions: terms.permissions,
    model: terms.model,
    effort: terms.effort,
    timeout: `${terms.timeoutMinutes} min`,
    'output folder': terms.outputDir,
    learning: terms.learning && 'on',
    prompt: terms.prompt,
    'output instructions': terms.outputInstructions,
  }
  return new Map(Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : [])))
}

export function fingerprintOf(terms: Terms): string {
  return hash('sha256', JSON.stringify([...fieldsOf(terms)]))
}

export interface FieldChange {
  field: string
  /** Null where the field is not set. */
  approved: string | null
  current: string | null
}

/** Every field that either has, changed or not. */
export function compareTerms(approved: Terms | undefined, current: Terms): FieldChange[] {
  const [before, after] = [approved ? fieldsOf(approved) : new Map<string, string>(), fieldsOf(current)]
  return [...new Set([...after.keys(), ...before.keys()])].map((field) => ({
    field,
    approved: before.get(field) ?? null,
    current: after.get(field) ?? null,
  }))
}

export function refuseUnapproved({ approval, slug }: AutomationRecord, terms: Terms): Refusal | undefined {
  const mend = `Run \`${automationCommand('approve', slug)}\`.`
  if (!approval) return refusal('not-approved', `it has not been approved on this machine. ${mend}`)
  if (approval.fingerprint === fingerprintOf(terms)) return undefined
  const changes = compareTerms(approval.terms, terms).filter(({ approved, current }) => approved !== current)
  const fields = changes.map(({ field }) => field).join(', ')
  return refusal('changed', `its ${fields || 'terms'} changed after it was approved. ${mend}`)
}

/** Why this automation may not run, on its schedule or by hand, or undefined when it may. */
export function refuseRun(record: AutomationRecord, { terms }: Candidate): Refusal | undefined {
  const clear = `See what it left, then run \`${automationCommand('kill', record.slug)}\`.`
  if (record.orphan) return refusal('orphaned', `its run ${record.orphan.run} lost its supervisor. ${clear}`)
  return 'code' in terms ? terms : refuseUnapproved(record, terms)
}

export function approve({ approval, mind, slug }: AutomationRecord, { terms, manifest }: Runnable): NewEvent[] {
  const [fingerprint, { schedule }] = [fingerprintOf(terms), manifest]
  if (approval?.fingerprint === fingerprint && isSameSchedule(approval.schedule, schedule)) return []
  return [{ type: 'automation.approved', data: { mind, slug, terms, fingerprint, schedule } }]
}
