import type { AutomationRecord } from '../../automations/projections/state.js'
import { type Revocation, ruleNames } from '../../events/values.js'
import { automationCommand, commandLine } from '../../text/shell.js'
import { plural } from '../../text/wording.js'
import type { Pending, ShiftSummary } from './shift-summary.js'
import { named, type PendingGroup, quote, type Signal, type Waiting } from './signal.js'
import { byTopic, type InboxState, type Item, itemsIn, openItems, type Stage, staleItems, voicesOf } from './state.js'

export function reviewGroup(slots: string[]): PendingGroup {
  const things = slots.map((slot) => ({ key: slot, text: named(slot), command: commandLine('review', slot) }))
  return { name: 'reviews', things, command: null }
}

/** What a later shift took up again, or what is complete by now, waits no longer. */
export function taskGroups(summaries: ShiftSummary[], isComplete: (task: string) => boolean): PendingGroup[] {
  const latest = new Map(summaries.flatMap(({ slot, tasks }) => tasks.map((task) => [task, slot] as const)))
  const waiting = (kind: 'merges' | 'questions', textOf: (pending: Pending) => string): PendingGroup => ({
    name: kind,
    command: null,
    things: summaries.flatMap(({ slot, [kind]: pending }) =>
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

export function draftGroup(drafts: { name: string; title: string }[]): PendingGroup {
  const things = drafts.map(({ name, title }) => ({
    key: name,
    text: quote(title),
    command: commandLine('drafts', 'approve', name),
  }))
  return { name: 'drafts', things, command: commandLine('drafts') }
}

export function revokedGroup(revoked: Revocation[]): PendingGroup {
  const things = [...new Map(revoked.map((it) => [it.rule, it])).values()].map(({ rule, slot, seq, reason }) => ({
    key: `${rule} ${slot} ${seq}`,
    text: `${ruleNames[rule]}, ${quote(reason)}`,
    command: commandLine('reinstate', ruleNames[rule]),
  }))
  return { name: 'revoked', things, command: null }
}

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

export function automationGroup(automations: [AutomationRecord, ManifestFacts][]): PendingGroup {
  const things = automations.flatMap(([record, facts]) => troubleOf(record, facts))
  return { name: 'automations', things, command: commandLine('automation', 'list') }
}

const counted = ({ id }: Item): Waiting => ({ key: `${id}`, text: '', command: null })
const list = (stage: string): string => commandLine('inbox', '--stage', stage)

function candidate({ id, draft, text, stage }: Item): Waiting {
  // One that is accepted and still here has yet to reach the Mind.
  const command = commandLine('inbox', stage === 'accepted' ? 'accept' : 'show', `${id}`)
  return { key: `${id}`, text: quote(draft?.title ?? text), command }
}

/** An idea that the person has set aside needs no nudge. */
function recurringIdeas(inboxState: InboxState, times: number): Waiting[] {
  return byTopic(openItems(inboxState)).flatMap((items) => {
    const count = voicesOf(items.flatMap(({ evidence }) => evidence).filter(({ kind }) => kind === 'idea'))
    const lead = items.find(({ stage }) => stage !== 'inbox') ?? items[0]
    if (!lead || count < times || lead.stage === 'incubating') return []
    const text = `${quote(lead.text)}, ${plural(count, 'time')}`
    return { key: `${lead.topic} ${count}`, text, command: commandLine('inbox', 'accept', `${lead.id}`) }
  })
}

/** What chains have done since the last briefing, if they did anything. */
export function chainNews({ chains, shown }: InboxState): Signal[] {
  return [...chains].flatMap(([chain, { ended }]) => {
    if (!ended || ended.seq < (shown?.seq ?? 0)) return []
    const told = ended.steps.filter(({ outcome }) => outcome === 'failed' || (outcome === 'ran' && chain === 'idle'))
    const said = told.map(({ step, outcome, detail }) => (outcome === 'ran' ? `${step}: ${detail}` : `${step} failed`))
    const command = commandLine(told.some(({ outcome }) => outcome === 'failed') ? 'doctor' : 'inbox')
    const headline = `${chain === 'idle' ? 'The idle chain' : `The phase ${chain}`} ran (${said.join('; ')})`
    return told.length > 0
      ? { name: chain, count: 1, mark: `${ended.seq}`, headline, command, items: [], once: true }
      : []
  })
}

export function inboxGroups(inboxState: InboxState, times: number, staleAfter: number, now: number): PendingGroup[] {
  const inStage = (stage: Stage) => ({ things: itemsIn(inboxState, stage).map(counted), command: list(stage) })
  const unfiled = itemsIn(inboxState, 'staged', 'accepted').filter(({ path }) => path === null)
  return [
    { name: 'inbox', ...inStage('inbox') },
    { name: 'watchlist', ...inStage('watchlist') },
    { name: 'research', ...inStage('incubating') },
    { name: 'staged', things: unfiled.map(candidate), command: list('staged') },
    {
      name: 'stale',
      things: staleItems(inboxState, staleAfter, now).map(counted),
      command: commandLine('inbox', 'prune'),
    },
    { name: 'promote', things: recurringIdeas(inboxState, times), command: null },
  ]
}
