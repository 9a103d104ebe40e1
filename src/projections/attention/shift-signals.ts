import type { Revocation } from '../../events/values.js'
import { commandLine } from '../command-line.js'
import type { Pending, Residue } from './residue.js'
import { named, type Pile, quote } from './signal.js'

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
