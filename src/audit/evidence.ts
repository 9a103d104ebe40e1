import type { ControlKind, Inspection, TestCounts } from '../events/evidence.js'
import type { Task } from '../events/task.js'
import type { DataOf, LedgerEvent } from '../events/vocabulary.js'
import { type Check, claimsNewBehaviour, type Facts, judgedIn, judgeOf, liveLease, placeOf } from './facts.js'

/** What has been found out about one commit, since its work was sealed. */
interface Proof {
  inspection?: DataOf<'change.inspected'>
  controls: Map<ControlKind, DataOf<'evidence.found'>>
  /** The latest verdict of each of the witness, the check and the review. */
  verdicts: Map<string, boolean>
  /** Those of them that have failed on it, before a repair too. */
  failed: Set<string>
  witnessTests?: TestCounts
}

interface Work {
  /** By `placeOf`. */
  proofs: Map<string, Proof>
  /** By repo, the head that its branch was last known to have. */
  heads: Map<string, string>
  /** By `contentOf`: the judges that had failed those files when later work was sealed. */
  earlier: Map<string, Set<string>>
  /** Those of them whose files were sealed again. No update from the base answers them. */
  unanswered: Set<string>
  /** The one whose failures are its head's own, unless it is discarded. */
  candidate?: DataOf<'candidate.built'> | undefined
  /** From the latest exit of one of its sessions. */
  tests?: TestCounts
}

const noProof = (): Proof => ({ controls: new Map(), verdicts: new Map(), failed: new Set() })

const contentOf = ({ repo, tree, head }: DataOf<'change.inspected'>): string => placeOf({ repo, head: tree ?? head })

function proofAt({ proofs }: Work, place: { repo: string; head: string }): Proof {
  const proof = proofs.get(placeOf(place)) ?? noProof()
  proofs.set(placeOf(place), proof)
  return proof
}

function whyStray({ task, lease: id, kind }: DataOf<'evidence.found'>, facts: Facts): string | undefined {
  const lease = liveLease(facts, id)
  if (lease?.task !== task) return 'is no live lease of that task'
  const gathers = kind === 'hunks' ? 'hunks' : 'controls'
  if (lease.gathers !== gathers) return `does not gather ${gathers}`
  return lease.agent ? 'ran an agent' : undefined
}

function learnVerdict(work: Work, { lease: id, verdict }: DataOf<'lease.reaped'>, facts: Facts): void {
  const lease = liveLease(facts, id)
  if (!lease || !verdict) return
  const judge = judgeOf(lease)
  for (const proof of lease.heads.map((place) => proofAt(work, place))) {
    proof.verdicts.set(judge, verdict.passed)
    if (!verdict.passed) proof.failed.add(judge)
    if (judge === 'witness') proof.witnessTests = work.tests
  }
}

/** An update from the base leaves the diff that the reviewer read. Any other new head does not. */
function carryReview(work: Work, { repo, head }: DataOf<'branch.updated'>): void {
  const review = proofAt(work, { repo, head: work.heads.get(repo) ?? head }).verdicts.get('review')
  if (review !== undefined) proofAt(work, { repo, head }).verdicts.set('review', review)
}

/** A person's recheck or retry forgives the failures so far, and its controls must run again. */
function setAside({ proofs, earlier, unanswered }: Work): void {
  earlier.clear()
  unanswered.clear()
  for (const { controls, failed } of proofs.values()) {
    controls.clear()
    failed.clear()
  }
}

/** A repair that leaves a commit, or its files, as they were does not undo their failures. */
function seal(work: Work, { heads }: DataOf<'work.sealed'>): void {
  const { candidate } = work
  if (candidate) {
    const { failed } = proofAt(work, { repo: candidate.repo, head: candidate.commit })
    for (const judge of failed) proofAt(work, candidate).failed.add(judge)
  }
  for (const [place, { inspection, failed }] of work.proofs) {
    if (inspection && failed.size > 0) work.earlier.set(contentOf(inspection), failed)
    work.proofs.set(place, { ...noProof(), failed })
  }
  work.unanswered.clear()
  work.heads = new Map(heads.map(({ repo, head }) => [repo, head]))
}

function learnInspection(work: Work, inspection: DataOf<'change.inspected'>): void {
  const proof = proofAt(work, inspection)
  proof.inspection = inspection
  for (const judge of [...proof.failed, ...(work.earlier.get(contentOf(inspection)) ?? [])]) work.unanswered.add(judge)
  for (const judge of work.unanswered) proof.failed.add(judge)
}

function gather(work: Work, { type, data }: LedgerEvent, facts: Facts): void {
  if (type === 'work.sealed') seal(work, data)
  if (type === 'candidate.built') work.candidate = data
  if (['candidate.discarded', 'work.sealed', 'branch.updated'].includes(type)) work.candidate = undefined
  if (type === 'recheck.requested' || type === 'task.retried') setAside(work)
  if (type === 'branch.updated') carryReview(work, data)
  if (type === 'branch.updated' || type === 'change.seen') work.heads.set(data.repo, data.head)
  if (type === 'change.inspected') learnInspection(work, data)
  if (type === 'lease.granted') work.tests = undefined
  if (type === 'worker.exited') work.tests = data.tests
  if (type === 'lease.reaped') learnVerdict(work, data, facts)
  if (type === 'evidence.found' && data.kind !== 'hunks') {
    for (const place of facts.leases.get(data.lease)?.heads ?? []) proofAt(work, place).controls.set(data.kind, data)
  }
}

function whyGuarded({ inspection }: Proof, head: string): string | undefined {
  if (!inspection) return `the files of ${head} were never inspected`
  const [guarded] = inspection.guarded
  return guarded && `it changes the guarded file ${guarded.path}`
}

/** The inspection's own list may add to what the recorded files and the task call for, and cannot take from it. */
function controlsCalledFor({ controls, oldTests, hasCheck }: Inspection, task: Task | undefined): Set<ControlKind> {
  const called = new Set(controls)
  if (oldTests.length > 0 && hasCheck) called.add('old-tests')
  if (/^`[^`]+`$/.test(task?.witness ?? '')) called.add('old-code')
  return called
}

function whyUnrun(inspection: Inspection, ranOldTests: boolean): string | undefined {
  const {
    oldTests,
    newSetup = [],
    weakened: [weakened],
    hasCheck,
    witnessScope,
  } = inspection
  const [touched] = [...oldTests, ...newSetup]
  if (touched !== undefined && !ranOldTests) return `it changes ${touched}, and no command ran the old tests`
  if (weakened === undefined) return undefined
  if (witnessScope === 'new-tests') return `it weakens ${weakened}, and its witness did not run the old tests`
  return hasCheck || witnessScope === 'suite' ? undefined : `it weakens ${weakened}, and no check runs the old tests`
}

function whyUncontrolled({ inspection, controls, witnessTests }: Proof, task: Task | undefined): string | undefined {
  if (!inspection) return undefined
  const missing = [...controlsCalledFor(inspection, task)].find((kind) => !controls.has(kind))
  if (missing) return `its ${missing} control did not run on ${inspection.head}`
  const unrun = whyUnrun(inspection, controls.has('old-tests'))
  if (unrun) return unrun
  const [oldTests, oldCode] = [controls.get('old-tests'), controls.get('old-code')]
  if (oldTests && oldTests.passed !== true) return 'the old tests did not pass on its code'
  if (oldCode && oldCode.passed !== false && claimsNewBehaviour(task)) return 'its witness did not fail on the old code'
  if (!oldCode?.tests || !witnessTests) return undefined
  const [before, after] = [oldCode.tests.passed + oldCode.tests.failed, witnessTests.passed + witnessTests.failed]
  return after < before ? `its witness ran ${after} of the ${before} tests that it ran on the old code` : undefined
}

function whyFlaky({ failed }: Proof, head: string): string | undefined {
  const judge = ['witness', 'check'].find((it) => failed.has(it))
  return judge && `its ${judge} has failed on ${head}`
}

function whyUnreviewed({ verdicts, failed }: Proof, head: string, hasReviewer: boolean): string | undefined {
  if (verdicts.get('review') === false || failed.has('review')) return 'its reviewer objects'
  return hasReviewer && !verdicts.has('review') ? `its reviewer has not read ${head}` : undefined
}

/** Whether a merge's proof is one that its worker could not have faked. Only policy 2 asks for that. */
export function checkEvidence(): Check {
  const works = new Map<string, Work>()
  return (event, facts, report) => {
    const { type, data } = event
    if (facts.policy < 2 || !('task' in data) || data.task === null) return
    const stray = type === 'evidence.found' && whyStray(data, facts)
    if (stray) return report('stray-result', `a result of ${data.task} was taken from a lease that ${stray}`)
    const work = works.get(data.task) ?? {
      proofs: new Map(),
      heads: new Map(),
      earlier: new Map(),
      unanswered: new Set(),
    }
    works.set(data.task, work)
    gather(work, event, facts)
    if (type !== 'merge.reserved') return
    const judged = judgedIn(data)
    const proof = proofAt(work, judged)
    const faults = [
      ['guarded-files', whyGuarded(proof, judged.head)],
      ['controls', whyUncontrolled(proof, facts.tasks.get(data.task))],
      ['flaky', whyFlaky(proof, judged.head)],
      ['review', whyUnreviewed(proofAt(work, data), data.head, facts.hosts.get(data.holder.host)?.reviewer === true)],
    ] as const
    for (const [rule, why] of faults) if (why) report(rule, `a merge of ${data.task} was reserved, but ${why}`)
  }
}
