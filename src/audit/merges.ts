import type { DataOf, LedgerEvent } from '../events/vocabulary.js'
import type { Check, Report } from './facts.js'

interface Intent {
  unattended: boolean
}

interface Book {
  /** By repo, then by task. A repo has one at most, unless `merge-serial` was broken. */
  open: Map<string, Map<string, Intent>>
  /** How many of the open intents are unattended. */
  reserved: number
  landed: number
  /** By `keyOf`, the heads that were reserved. One outlasts a failure, as the merge may still land. */
  heads: Set<string>
  /** The highest cap under which anything was reserved. */
  highestCap: number
}

const keyOf = ({ task, repo, head }: { task: string; repo: string; head: string }): string =>
  JSON.stringify([task, repo, head])

function settle(book: Book, { task, repo }: { task: string; repo: string }): Intent | undefined {
  const intent = book.open.get(repo)?.get(task)
  book.open.get(repo)?.delete(task)
  if (intent?.unattended) book.reserved -= 1
  return intent
}

function begin(book: Book, { type, data }: LedgerEvent<'merge.reserved' | 'merge.requested'>, report: Report): void {
  const { task, repo } = data
  const open = book.open.get(repo) ?? new Map<string, Intent>()
  const [rival] = open.keys()
  if (rival !== undefined)
    report('merge-serial', `a merge of ${task} into ${repo} began while that of ${rival} was open`)
  settle(book, data)
  const unattended = type === 'merge.reserved'
  book.open.set(repo, open.set(task, { unattended }))
  if (unattended) book.reserved += 1
}

function reserve(book: Book, data: DataOf<'merge.reserved'>, cap: number, report: Report): void {
  const place = book.reserved + book.landed
  if (place > cap) report('merge-cap', `${data.task} reserved unattended merge ${place}, and merge-cap is ${cap}`)
  book.heads.add(keyOf(data))
  book.highestCap = Math.max(book.highestCap, cap)
}

function land(book: Book, data: DataOf<'merge.landed'>, capNow: number, report: Report): void {
  const { task, repo, head, by } = data
  settle(book, data)
  const wasReserved = book.heads.delete(keyOf(data))
  if (by === 'person') return
  if (by === 'worker') report('worker-merge', `a worker merged ${task} into ${repo}`)
  else if (!wasReserved) report('intent', `${task} was merged into ${repo} with no reservation for ${head}`)
  book.landed += 1
  // A merge that kept its place may be overtaken by one that was reserved after the cap was raised.
  const cap = wasReserved ? book.highestCap : capNow
  if (book.landed > cap)
    report('merge-cap', `${task} landed as unattended merge ${book.landed}, and merge-cap was ${cap}`)
}

/** Each merge's way from intent to outcome, and the count of unattended ones. */
export function checkMerges(): Check {
  const book: Book = { open: new Map(), reserved: 0, landed: 0, heads: new Set(), highestCap: 0 }
  return (event, { brief }, report) => {
    const { type, data } = event
    const cap = brief?.mergeCap ?? 0
    if (type === 'merge.reserved' || type === 'merge.requested') begin(book, event, report)
    if (type === 'merge.reserved') reserve(book, data, cap, report)
    if (type === 'merge.landed') land(book, data, cap, report)
    if ((type === 'merge.failed' || type === 'merge.withdrawn') && !settle(book, data)) {
      const outcome = type === 'merge.failed' ? 'failed' : 'was withdrawn'
      report('intent', `a merge of ${data.task} into ${data.repo} ${outcome}, but none was open`)
    }
  }
}
