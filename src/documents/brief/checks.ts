// What can be wrong between a brief's keys, though each reads by itself.
import type { Brief } from '../../events/brief.js'
import { shortTime } from '../../text/wording.js'
import { saysNone } from '../markdown.js'
import type { Problem } from '../problem.js'
import { quoted } from '../spelling.js'
import { entryOf, type Findings } from './entries.js'
import { type Key, subkeys } from './keys.js'

export function checkWindow(found: Findings, brief: Brief, hasSections: boolean): void {
  const [dispatched, reviewAt] = [entryOf(found, 'dispatched'), entryOf(found, 'review-at')]
  if (reviewAt === undefined) {
    const where = hasSections ? ' above the first "## " heading, where the brief ends' : ''
    const message = `review-at is missing, so the shift has no end. Add "- review-at: 2026-11-04T11:30Z"${where}.`
    found.errors.push({ line: dispatched?.line ?? 1, message })
    return
  }
  const unreadable = found.errors.some(({ line }) => line === reviewAt.line || line === dispatched?.line)
  if (dispatched === undefined || unreadable || brief.reviewAt > brief.dispatched) return
  const message = `review-at must be after dispatched (${shortTime(brief.dispatched)}), not ${shortTime(brief.reviewAt)}.`
  found.errors.push({ line: reviewAt.line, message })
}

export function checkGroups(found: Findings, brief: Brief): void {
  const report = (problems: Problem[], key: Key, message: string) =>
    problems.push({ line: entryOf(found, key)?.line ?? 1, message })
  const hasScope = Object.values(brief.scoped).some((names) => names.length > 0)
  const allowance = subkeys['ral-allowance'] ?? []
  const lacking = allowance.filter((name) => !entryOf(found, `ral-allowance.${name}`))
  if (brief.backlog === 'scoped' && !hasScope) {
    report(found.errors, 'backlog', 'backlog is scoped, but has no scope. Add scoped: with epics, tags or tiers.')
  }
  if (brief.backlog !== 'scoped' && hasScope) {
    report(found.warnings, 'scoped', `scoped has no effect while backlog is ${brief.backlog}. Write "backlog: scoped".`)
  }
  if (lacking.length > 0 && lacking.length < allowance.length) {
    report(found.errors, 'ral-allowance', `ral-allowance lacks ${lacking.join(' and ')}. Add each as a sub-bullet.`)
  } else if (lacking.length > 0 && brief.lanes.includes('ral')) {
    report(found.errors, 'lanes', 'the ral lane needs ral-allowance, with packets, partition and cpu-hours under it.')
  }
  for (const { name, values } of found.entries.filter(({ name }) => name === 'scoped' || name === 'ral-allowance')) {
    for (const { line, text } of values.filter(({ text }) => !saysNone(text))) {
      found.errors.push({ line, message: `${name} takes "key: value" sub-bullets, not ${quoted(text)}.` })
    }
  }
}
