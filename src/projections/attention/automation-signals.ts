import type { AutomationRecord } from '../automations/state.js'
import { automationCommand, commandLine } from '../command-line.js'
import { named, type Pile, quote, type Waiting } from './signal.js'

/** What a manifest says now. `fingerprint` is that of its terms, and null when it or its agent makes no sense. */
export interface ManifestFacts {
  slug: string
  enabled: boolean
  fingerprint: string | null
}

/** Failing night after night is one piece of news, so a failure is known by the last success. */
function troubleOf(record: AutomationRecord, { slug, enabled, fingerprint }: ManifestFacts): Waiting | [] {
  const trouble = (what: string, verb: string, since: string | null = ''): Waiting => ({
    key: `${slug} ${verb} ${since}`,
    text: `${named(slug)} ${what}`,
    command: automationCommand(verb, slug),
  })
  const last = record.runs.findLast(({ supervisor, endedAt }) => supervisor && endedAt)
  if (record.orphan) return trouble('is orphaned', 'kill', record.orphan.run)
  if (!enabled) return []
  if (fingerprint === null) return trouble('is blocked: its manifest or agent is broken', 'show')
  if (fingerprint !== record.approval?.fingerprint) return trouble('is blocked until approved', 'approve', fingerprint)
  if (!last || last.killed || (last.status !== 'failed' && last.status !== 'timeout')) return []
  return trouble(`failed: ${quote(last.reason)}`, 'logs', record.runs.findLast(({ status }) => status === 'ok')?.run)
}

export function automationPile(automations: [AutomationRecord, ManifestFacts][]): Pile {
  const things = automations.flatMap(([record, facts]) => troubleOf(record, facts))
  return { name: 'automations', things, command: commandLine('automation', 'list') }
}
