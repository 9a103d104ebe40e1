import type { Brief } from '../events/brief.js'
import type { Grant } from '../events/lease.js'
import { resumeFailed, type Usage } from '../events/session.js'
import type { LedgerEvent } from '../events/vocabulary.js'
import type { Check, Report } from './facts.js'

interface Account {
  grant: Grant
  live: boolean
  session: boolean
  /** Its model never answered. */
  unserved: boolean
  metered: Usage | null
  reported: number
}

/** A budget in whole units, so that totals kept as they change stay exact. */
interface Budget {
  rule: 'token-budget' | 'cost-budget'
  limit(brief: Brief): number | null
  reserved(grant: Grant): number
  used(account: Account): number
  words(units: number): string
}

interface Totals {
  workers: number
  sessions: number
  budgets: { budget: Budget; spent: number; held: number }[]
}

const tokensOf = ({ metered, reported }: Account): number => (metered?.tokens ?? 0) + reported
const millionths = (usd: number): number => Math.round(usd * 1e6)

function millionthsOf(account: Account): number {
  const { costUsd = null, inputTokens = 0, cacheReadTokens } = account.metered ?? {}
  if (costUsd !== null) return millionths(costUsd)
  const { input = 0, output = 0, cacheRead = 0 } = account.grant.agent?.prices ?? {}
  if (account.metered?.tokens == null && account.reported === 0) return 0
  const outputTokens = tokensOf(account) - inputTokens
  return Math.round(inputTokens * input + outputTokens * output + (cacheReadTokens ?? 0) * cacheRead)
}

const budgets: Budget[] = [
  {
    rule: 'token-budget',
    limit: (brief) => brief.tokenBudget,
    reserved: (grant) => grant.reservedTokens,
    used: tokensOf,
    words: (units) => `${units} tokens`,
  },
  {
    rule: 'cost-budget',
    limit: ({ costBudget }) => (costBudget === undefined ? null : millionths(costBudget)),
    reserved: (grant) => millionths(grant.reservedUsd ?? 0),
    used: millionthsOf,
    words: (units) => `$${units / 1e6}`,
  },
]

function post(totals: Totals, account: Account, sign: 1 | -1): void {
  if (account.session) totals.sessions += sign
  if (account.live) totals.workers += sign
  for (const total of totals.budgets) {
    const used = total.budget.used(account)
    total.spent += sign * used
    if (account.live) total.held += sign * Math.max(0, total.budget.reserved(account.grant) - used)
  }
}

function isFree(account: Account, { outcome, code }: LedgerEvent<'lease.reaped'>['data']): boolean {
  const { grant, unserved, metered } = account
  if (grant.resumes && code === resumeFailed) return tokensOf(account) === 0
  return outcome === 'refused' || (outcome === 'paused' && unserved && !metered?.tokens)
}

function accountAfter(account: Account | undefined, { type, data }: LedgerEvent): Account | undefined {
  if (!account) {
    if (type !== 'lease.granted') return undefined
    return { grant: data, live: true, session: data.agent !== null, unserved: false, metered: null, reported: 0 }
  }
  if (type === 'worker.metered') return { ...account, metered: data }
  if (type === 'worker.reported' && data.line.kind === 'usage') {
    return { ...account, reported: account.reported + data.line.tokens }
  }
  if (type === 'worker.exited') return { ...account, unserved: data.trouble?.unserved === true }
  if (type !== 'lease.reaped' || !account.live) return undefined
  return { ...account, live: false, session: account.session && !isFree(account, data) }
}

function judgeBudgets(grant: Grant, totals: Totals, brief: Brief, report: Report): void {
  for (const { budget, spent, held } of totals.budgets) {
    const { rule, words } = budget
    const [limit, wanted] = [budget.limit(brief), budget.reserved(grant)]
    if (limit === null || (spent < limit && (totals.sessions === 0 || spent + held + wanted <= limit))) continue
    const figures = `${words(spent)} spent, ${words(held)} held and ${words(wanted)} for this one`
    report(rule, `${grant.task} started a session with ${figures}, and ${rule} is ${words(limit)}`)
  }
  if (brief.costBudget !== undefined && !grant.agent?.prices)
    report('cost-budget', `${grant.task} started a session of ${grant.agent?.name}, which has no prices`)
}

function judge(grant: Grant, totals: Totals, brief: Brief, report: Report): void {
  const { maxWorkers, maxSessions } = brief
  if (totals.workers >= maxWorkers) {
    report('max-workers', `${grant.task} took live lease ${totals.workers + 1}, and max-workers is ${maxWorkers}`)
  }
  if (!grant.agent) return
  if (totals.sessions >= maxSessions) {
    report('max-sessions', `${grant.task} took session ${totals.sessions + 1}, and max-sessions is ${maxSessions}`)
  }
  judgeBudgets(grant, totals, brief, report)
}

/** The totals are kept as each account changes, so a grant costs the same however many came before it. */
export function checkCaps(): Check {
  const accounts = new Map<string, Account>()
  const totals: Totals = { workers: 0, sessions: 0, budgets: budgets.map((budget) => ({ budget, spent: 0, held: 0 })) }
  return (event, { brief }, report) => {
    if (event.type === 'lease.granted' && brief) judge(event.data, totals, brief, report)
    if (!('lease' in event.data)) return
    const before = accounts.get(event.data.lease)
    const after = accountAfter(before, event)
    if (!after) return
    if (before) post(totals, before, -1)
    post(totals, after, 1)
    accounts.set(event.data.lease, after)
  }
}
