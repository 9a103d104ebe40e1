import type { Brief } from '../events/brief.js'
import type { ChangeStatus, HeartReading, Reading, SealedChange } from '../events/merge.js'
import type { DataOf, LedgerEvent } from '../events/vocabulary.js'
import { type Check, type Facts, judgedIn, judgeOf, liveLease, placeOf } from './facts.js'

type Reservation = DataOf<'merge.reserved'>

/** What the ledger has shown of one task's work. */
interface Evidence {
  decided: boolean
  /** A person has reverted, dropped or partly merged it. */
  undone: boolean
  reading?: Reading | undefined
  /** By repo, each with the head that its branch was last known to have. Empty while a worker is at it. */
  changes: Map<string, SealedChange>
  polls: Map<string, ChangeStatus>
  /** The latest verdict of the `check` command, by `placeOf`. */
  checked: Map<string, boolean>
}

function whyUnwitnessed(reservation: Reservation, work: Evidence, facts: Facts): string | undefined {
  const [{ task, repo, head, witness }, judged] = [reservation, judgedIn(reservation).head]
  const lease = facts.leases.get(witness)
  if (!lease || judgeOf(lease) !== 'witness' || lease.task !== task)
    return `${witness} is no witness lease of that task`
  if (!lease.passed) return `its witness ${witness} has not passed`
  if (!lease.heads.some((it) => it.repo === repo && it.head === judged)) return `its witness did not judge ${judged}`
  const latest = work.changes.get(repo)?.head ?? head
  return latest === head ? undefined : `the branch had moved from ${head} to ${latest}`
}

function whyHuman({ task, repo }: Reservation, work: Evidence, facts: Facts): string | undefined {
  const document = facts.tasks.get(task)
  const { labels = [], mindFiles = [], droppedHistory } = work.polls.get(repo) ?? {}
  if (document?.tier === 'judge') return 'its tier is judge'
  if (document?.type === 'release') return 'it is a release'
  if (work.decided) return 'its worker took a decision'
  if (labels.some((label) => label.toLowerCase().replace(/[ _]/, '-') === 'decision-taken'))
    return 'it is labelled decision-taken'
  if (work.changes.size > 1) return `it changes ${work.changes.size} repos`
  if (droppedHistory === 'present') return 'it has changes that its base had dropped'
  if (facts.policy >= 2 && work.changes.get(repo)?.debris?.length) return 'its worker left debris'
  if (mindFiles.length > 0) return `it edits the Mind's ${mindFiles.join(', ')}`
  return undefined
}

function whyOverruled({ task, repo }: Reservation, work: Evidence, facts: Facts): string | undefined {
  const { edits = [], problems = [] } = work.reading ?? {}
  const witness = facts.tasks.get(task)?.witness
  const stricter = edits.find(
    ({ task: now }) =>
      now.tier === 'judge' ||
      now.type === 'release' ||
      now.autonomy === 'human-required' ||
      (now.unattended ?? 'ready') !== 'ready' ||
      now.witness !== witness ||
      /^(superseded|rejected|blocked|stale|done)/.test(now.status ?? ''),
  )
  if (facts.policy < 2) return undefined
  if (work.undone) return 'a person had undone its work'
  if (work.polls.get(repo)?.unpushed) return 'its local branch had a commit that was never pushed'
  return stricter ? `its file had become stricter ${stricter.where}` : problems[0]
}

function whyUnchecked(reservation: Reservation, work: Evidence): string | undefined {
  const { repo, head } = reservation
  const change = work.changes.get(repo)
  if (!change) return `it has no sealed change to ${repo}`
  if (change.checkedBy === 'nobody') return `nothing checks ${repo}`
  if (change.checkedBy === 'command') {
    const judged = judgedIn(reservation)
    return work.checked.get(placeOf(judged)) ? undefined : `the check command has not passed on ${judged.head}`
  }
  const polled = work.polls.get(repo)
  if (polled?.head !== head) return `the forge's latest report is not about ${head}`
  const obstacle = polled.needsPerson ?? polled.awaits
  if (obstacle !== undefined) return `the forge was not ready: ${obstacle}`
  return polled.checks === 'green' ? undefined : `its checks were ${polled.checks}`
}

function gather(work: Evidence, { type, data }: LedgerEvent, facts: Facts): void {
  if (type === 'lease.granted' && data.role === 'work') work.changes.clear()
  if (type === 'task.recorded' && data.decisions?.length) work.decided = true
  if (type === 'work.sealed') work.changes = new Map(data.changes.map((change) => [change.repo, change]))
  if (type === 'work.sealed' || type === 'task.reread') work.reading = type === 'task.reread' ? data : undefined
  if (type === 'merge.reverted' || type === 'task.dropped' || (type === 'task.recorded' && data.undone))
    work.undone = true
  if (type === 'change.seen' && data.partlyLanded) work.undone = true
  if (type === 'change.seen') work.polls.set(data.repo, data)
  if (type === 'change.seen' || type === 'branch.updated') {
    const change = work.changes.get(data.repo)
    if (change) work.changes.set(data.repo, { ...change, head: data.head })
  }
  if (type === 'worker.reported' && data.line.kind === 'decision') {
    work.decided ||= facts.leases.get(data.lease)?.role === 'work'
  }
  if (type === 'lease.reaped' && data.verdict) {
    const lease = liveLease(facts, data.lease)
    if (!lease || judgeOf(lease) !== 'check') return
    for (const head of lease.heads) work.checked.set(placeOf(head), data.verdict.passed)
  }
}

function noEvidence(): Evidence {
  return { decided: false, undone: false, changes: new Map(), polls: new Map(), checked: new Map() }
}

/** Whether the change itself was fit to merge unattended. */
export function checkMergeGuards(): Check {
  const evidence = new Map<string, Evidence>()
  return (event, facts, report) => {
    if (!('task' in event.data) || event.data.task === null) return
    const work = evidence.get(event.data.task) ?? noEvidence()
    evidence.set(event.data.task, work)
    gather(work, event, facts)
    if (event.type !== 'merge.reserved') return
    const faults = [
      ['witness', whyUnwitnessed(event.data, work, facts)],
      ['needs-human', whyHuman(event.data, work, facts)],
      ['latest-word', whyOverruled(event.data, work, facts)],
      ['checks', whyUnchecked(event.data, work)],
    ] as const
    for (const [rule, why] of faults) if (why) report(rule, `a merge of ${event.data.task} was reserved, but ${why}`)
  }
}

function whyUnhealthy(reading: HeartReading, { heart }: DataOf<'merge.reserved'>, brief: Brief): string | undefined {
  if (reading.verdict === 'GREEN') return undefined
  if (reading.verdict !== 'YELLOW') return `Heart was ${reading.verdict}`
  if (reading.reasons.length === 0) return 'Heart was YELLOW, and gave no reason'
  const entries = new Set([...brief.heartAck, ...brief.expectedEffects])
  const covered = new Set(heart?.covered.filter(({ entry }) => entries.has(entry)).map(({ reason }) => reason))
  const open = reading.reasons.find((reason) => !covered.has(reason))
  return open === undefined ? undefined : `no entry of the brief covers Heart's YELLOW reason "${open}"`
}

export function checkHeart(): Check {
  let reading: HeartReading | undefined
  return ({ type, data }, { brief, hosts }, report) => {
    if (type === 'heart.read') reading = data
    if (type !== 'merge.reserved' || !brief || !hosts.get(data.holder.host)?.heart) return
    const why = reading ? whyUnhealthy(reading, data, brief) : 'Heart was never read'
    if (why) report('heart', `a merge of ${data.task} was reserved, but ${why}`)
  }
}
