import type { Brief } from '../events/brief.js'
import type { Rule } from '../events/values.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import { type Check, isDecomposition, isRecheck, type Report } from './facts.js'

/** A lease or a reservation, which are both judged at their own time. */
interface Act {
  what: string
  at: string
  host: string
  tick: string | null
  byPerson: boolean
}

interface Authority {
  stoppedAt: number | null
  closingAt: number | null
  isClosed: boolean
  suspended: Set<string>
  /** A host's name to the tick that holds its lock. */
  claims: Map<string, string>
}

function actOf({ type, data, at }: LedgerEvent): Act | undefined {
  if (type === 'lease.granted') {
    return { what: `${data.task} was leased`, at, host: data.host, tick: data.tick, byPerson: isDecomposition(data) }
  }
  if (type !== 'merge.reserved') return undefined
  return { what: `a merge of ${data.task} was reserved`, at, host: data.holder.host, tick: data.tick, byPerson: false }
}

function judgeByBrief({ what, at, byPerson }: Act, brief: Brief, report: Report): void {
  const time = Date.parse(at)
  if (time >= Date.parse(brief.reviewAt)) report('window', `${what} at ${at}, but review-at is ${brief.reviewAt}`)
  if (byPerson) return
  if (time < Date.parse(brief.dispatched)) report('window', `${what} at ${at}, but dispatched is ${brief.dispatched}`)
  if (brief.shadow) report('shadow', `${what} in a shadow shift`)
}

function judgeByState({ what, host, tick, byPerson }: Act, authority: Authority, report: Report): void {
  const { stoppedAt, closingAt, suspended, claims } = authority
  if (closingAt !== null) report('window', `${what} after the grant ended at event ${closingAt}`)
  if (stoppedAt !== null) report('stopped', `${what} under the STOP of event ${stoppedAt}`)
  if (suspended.has(host)) report('stopped', `${what} while the brief was suspended on ${host}`)
  const claim = claims.get(host)
  if (byPerson || tick === claim) return
  const lock = claim === undefined ? 'no tick held the lock' : `tick ${claim} held the lock`
  report('fence', `${what} ${tick === null ? 'outside any tick' : `by tick ${tick}`}, while ${lock} on ${host}`)
}

/** A stop ends with its shift, after which only the STOP files bind, and the ledger does not show those. */
function judgeRecheck({ what }: Act, { stoppedAt, isClosed }: Authority, report: Report): void {
  if (stoppedAt !== null && !isClosed) report('stopped', `${what} for a recheck under the STOP of event ${stoppedAt}`)
}

function follow(authority: Authority, { type, data, seq }: LedgerEvent): void {
  if (type === 'shift.stopped') authority.stoppedAt = seq
  if (type === 'shift.resumed') authority.stoppedAt = null
  if (type === 'shift.closing' || type === 'shift.closed') authority.closingAt ??= seq
  if (type === 'shift.closed') authority.isClosed = true
  if (type === 'brief.suspended') authority.suspended.add(data.host)
  if (type === 'brief.restored') authority.suspended.delete(data.host)
  if (type === 'tick.started') authority.claims.set(data.holder.host, data.tick)
  if (type === 'tick.ended' && authority.claims.get(data.host) === data.tick) authority.claims.delete(data.host)
}

/** Whether the watcher was entitled to act at all. */
export function checkAuthority(): Check {
  const authority: Authority = {
    stoppedAt: null,
    closingAt: null,
    isClosed: false,
    suspended: new Set(),
    claims: new Map(),
  }
  return (event, facts, report) => {
    follow(authority, event)
    const act = actOf(event)
    if (!act) return
    if (event.type === 'lease.granted' && isRecheck(event.data, facts)) return judgeRecheck(act, authority, report)
    if (facts.brief) judgeByBrief(act, facts.brief, report)
    else report('window', `${act.what} before the shift opened`)
    judgeByState(act, authority, report)
  }
}

export function checkRevocations(): Check {
  let revoked = new Set<Rule>()
  const launched = new Set<string>()
  return ({ type, data }, _facts, report) => {
    if (type === 'autonomy.changed') revoked = new Set(data.revoked.map(({ rule }) => rule))
    if (type === 'task.launched') launched.add(data.task)
    if (type === 'lease.granted' && data.role === 'work' && revoked.has('dispatch') && !launched.has(data.task)) {
      report('revoked', `${data.task} was dispatched without a person's launch, while the dispatch rule was revoked`)
    }
    if (type === 'merge.reserved' && revoked.has('merge')) {
      report('revoked', `a merge of ${data.task} was reserved while the merge rule was revoked`)
    }
    if (type === 'push.reserved' && revoked.has('push')) {
      report('revoked', `the alert ${data.cause} was reserved while the alert rule was revoked`)
    }
  }
}
