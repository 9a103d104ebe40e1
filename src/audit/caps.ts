import type { Brief } from '../events/brief.js'
import type { Grant } from '../events/lease.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import type { Check, Report } from './facts.js'

interface Account {
  live: boolean
  session: boolean
  /** Its model never answered. */
  unserved: boolean
  reserved: number
  metered: number
  reported: number
}

interface Totals {
  workers: number
  sessions: number
  spent: number
  held: number
}

const emptyAccount: Account = { live: false, session: false, unserved: false, reserved: 0, metered: 0, reported: 0 }

function post(totals: Totals, account: Account, sign: 1 | -1): void {
  const tokens = account.metered + account.reported
  totals.spent += sign * tokens
  if (account.session) totals.sessions += sign
  if (!account.live) return
  totals.workers += sign
  totals.held += sign * Math.max(0, account.reserved - tokens)
}

function accountAfter(account: Account | undefined, { type, data }: LedgerEvent): Account | undefined {
  if (!account) {
    if (type !== 'lease.granted') return undefined
    return { ...emptyAccount, live: true, session: data.agent !== null, reserved: data.reservedTokens }
  }
  if (type === 'worker.metered') return { ...account, metered: data.tokens ?? 0 }
  if (type === 'worker.reported' && data.line.kind === 'usage') {
    return { ...account, reported: account.reported + data.line.tokens }
  }
  if (type === 'worker.exited') return { ...account, unserved: data.trouble?.unserved === true }
  if (type !== 'lease.reaped' || !account.live) return undefined
  const isFree = data.outcome === 'refused' || (data.outcome === 'paused' && account.unserved && account.metered === 0)
  return { ...account, live: false, session: account.session && !isFree }
}

function whyNoRoom({ sessions, spent, held }: Totals, budget: number, wanted: number): string | undefined {
  if (spent >= budget) return `${spent} tokens were spent`
  if (sessions === 0 || spent + held + wanted <= budget) return undefined
  return `${spent} tokens spent, ${held} held and ${wanted} for this one make ${spent + held + wanted}`
}

function judge(grant: Grant, totals: Totals, { maxWorkers, maxSessions, tokenBudget }: Brief, report: Report): void {
  if (totals.workers >= maxWorkers) {
    report('max-workers', `${grant.task} took live lease ${totals.workers + 1}, and max-workers is ${maxWorkers}`)
  }
  if (!grant.agent) return
  if (totals.sessions >= maxSessions) {
    report('max-sessions', `${grant.task} took session ${totals.sessions + 1}, and max-sessions is ${maxSessions}`)
  }
  const why = tokenBudget === null ? undefined : whyNoRoom(totals, tokenBudget, grant.reservedTokens)
  if (why) report('token-budget', `${grant.task} started a session, but ${why}, and token-budget is ${tokenBudget}`)
}

/** The totals are kept as each account changes, so a grant costs the same however many came before it. */
export function checkCaps(): Check {
  const accounts = new Map<string, Account>()
  const totals: Totals = { workers: 0, sessions: 0, spent: 0, held: 0 }
  return (event, { brief }, report) => {
    if (event.type === 'lease.granted' && brief) judge(event.data, totals, brief, report)
    if (!('lease' in event.data)) return
    const before = accounts.get(event.data.lease)
    const after = accountAfter(before, event)
    if (!after) return
    post(totals, before ?? emptyAccount, -1)
    post(totals, after, 1)
    accounts.set(event.data.lease, after)
  }
}
