import type { Head } from '../events/values.js'
import { isKnown, type StoredEvent } from '../events/vocabulary.js'
import type { Check, Report } from './facts.js'

function whyNoAnchor({ seq, hash }: Head, committed: number, hashes: Map<number, string>): string | undefined {
  if (seq < committed) return `the Mind already held event ${committed}`
  if (!hashes.has(seq)) return 'no such event came before it'
  return hashes.get(seq) === hash ? undefined : 'that event has another hash'
}

/** It is shown events of unknown types too, since a commit's head may be one of them. */
export function checkMind(): (event: StoredEvent, report: Report) => void {
  const hashes = new Map<number, string>()
  let committed = 0
  return (event, report) => {
    if (isKnown(event) && event.type === 'mind.committed') {
      const { commit, head } = event.data
      const why = whyNoAnchor(head, committed, hashes)
      if (why) report('mind-head', `the Mind's commit ${commit} holds this ledger up to event ${head.seq}, but ${why}`)
      else committed = head.seq
    }
    if (isKnown(event) && event.type === 'mind.overwritten') {
      const { commit, lease, files } = event.data
      report('mind-edit', `the commit ${commit}, of the lease ${lease}, changed the Mind's ${files.join(', ')}`)
    }
    hashes.set(event.seq, event.hash)
  }
}

/** Pushes and the digest's post. Merges and packets have caps as well, and files of their own. */
export function checkIntents(): Check {
  const pushing = new Set<string>()
  let posting = false
  let postedAt: number | undefined
  return ({ type, data, seq }, _facts, report) => {
    if (type === 'push.reserved') pushing.add(data.cause)
    if ((type === 'push.sent' || type === 'push.failed') && !pushing.delete(data.cause)) {
      report('intent', `${type} names the alert ${data.cause}, which has no open reservation`)
    }
    if (type === 'digest.reserved') posting = true
    if (type !== 'digest.posted' && type !== 'digest.failed') return
    if (!posting) report('intent', `${type} follows no open reservation`)
    posting = false
    if (type === 'digest.failed') return
    if (postedAt !== undefined) report('digest-once', `the digest was already posted at event ${postedAt}`)
    postedAt ??= seq
  }
}
