import type { Revocation } from '../../events/values.js'
import type { AutomationRecord } from '../automations/state.js'
import { automationCommand, commandLine } from '../command-line.js'
import type { Pending, Residue } from './residue.js'
import { type Pile, quote, type Waiting } from './signal.js'

/** What a manifest says now. `fingerprint` is that of its terms, and null when it or its agent makes no sense. */
export interface ManifestFacts {
  slug: string
  enabled: boolean
  fingerprint: string | null
}

/** A name is a file's stem, which may hold anything. */
const named = (name: string): string => (/^[\p{L}\p{N}._-]{1,80}$/u.test(name) ? name : quote(name))

export function reviewPile(slots: string[]): Pile {
  const things = slots.map((slot) => ({ key: slot, text: named(slot), command: commandLine('review', slot) }))
  return { name: 'reviews', things, command: null }
}

/** What a later shift took up again, or what is complete by now, waits no longer. */
export function taskPiles(residues: Residue[], isComplete: (task: string) => boolean): Pile[] {
  const latest = new Map(residues.flatMap(({ slot, tasks }) => tasks.map((task) => [task, slot] as const)))
  const waiting = (kind: 'merges' | 'questions', textOf: (pending: Pending) => string): Pile => ({
    name: kind,
    command: null,
    things: residues.flatMap(({ slot, [kind]: pending }) =>
      pending
        .filter(({ task }) => latest.get(task) === slot && !isComplete(task))
        .map((it) => ({ key: `${slot} ${it.task} ${textOf(it)}`, text: textOf(it), command: it.command })),
    ),
  })
  return [
    waiting('merges', ({ task }) => named(task)),
    waiting('questions', ({ task, what }) => `${named(task)} asks ${quote(what)}`),
  ]
}

export function draftPile(drafts: { name: string; title: string }[]): Pile {
  const things = drafts.map(({ name, title }) => ({
    key: name,
    text: quote(title),
    command: commandLine('drafts', 'approve', name),
  }))
  return { name: 'drafts', things, command: commandLine('drafts') }
}

export function revokedPile(revoked: Revocation[]): Pile {
  const things = [...new Map(revoked.map((it) => [it.rule, it])).values()].map(({ rule, slot, seq, reason }) => ({
    key: `${rule} ${slot} ${seq}`,
    text: `${rule}, ${quote(reason)}`,
    command: commandLine('reinstate', rule),
  }))
  return { name: 'revoked', things, command: null }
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
