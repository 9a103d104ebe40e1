import { type Config, fingerprintOf } from '../../documents/config.js'
import { describeProblems } from '../../documents/problem.js'
import { Failure } from '../../failure.js'
import { hostOf } from '../../projections/shift/lookups.js'
import { decideSharedAmendments } from '../../rules/hosts/terms.js'
import { decideAmendments } from '../../rules/shift/terms.js'
import { clip } from '../../text/printable.js'
import { shellWord } from '../../text/shell.js'
import { readBrief, shownPath } from '../plan/read-brief.js'
import { rememberStore } from './context.js'
import type { LockedTick } from './tick-lock.js'

async function joinedOn({ ports, journal }: LockedTick): Promise<string | undefined> {
  return hostOf(await journal.state(), ports.host).settings?.mindBranch
}

/** Another branch's brief and tasks are no amendment, so the shift waits. Returns whether it does. */
export async function suspendOnOtherBranch(locked: LockedTick): Promise<boolean> {
  const { ports, mind } = locked
  const branch = await joinedOn(locked)
  if (branch === undefined || !(await mind.hasLeft(branch))) return false
  const problem = `the Mind's checkout has left the branch ${branch}, and its files differ. Run \`git switch ${shellWord(branch)}\` there.`
  await locked.decide('watcher', (shift) =>
    decideAmendments(shift, { host: ports.host, brief: undefined, settings: undefined, problem }),
  )
  return true
}

/** Records what the person has changed in the brief and the configuration. Returns the latter, if it reads. */
export async function readTerms(locked: LockedTick): Promise<Config | undefined> {
  const { ports, mind, claim } = locked
  if (await suspendOnOtherBranch(locked)) return undefined
  const { dispatched } = (await locked.journal.state()).brief
  const { brief, errors } = await readBrief(mind, claim.brief, Date.parse(dispatched))
  const problems = brief ? [] : [describeProblems(shownPath(mind.root, claim.brief), errors)]
  const config = await mind.config().catch((error) => {
    if (!(error instanceof Failure)) throw error
    problems.push(error.message)
    return undefined
  })
  // The branch may have changed while they were read.
  if (await suspendOnOtherBranch(locked)) return undefined
  if (!ports.store) await rememberStore(locked, config?.store)
  const { host } = ports
  const mindBranch = (await joinedOn(locked)) ?? (await mind.branch())
  const settings = config && {
    host,
    lanes: config.lanes,
    timing: config.timing,
    heart: !!config.heart,
    ...(config.agents.reviewer && { reviewer: true }),
    // Not even a hash of the store's password belongs in the ledger.
    fingerprint: fingerprintOf({ ...config, store: undefined }),
    ...(mindBranch && { mindBranch }),
  }
  const problem = ports.mask(clip(problems.join('\n'), 1000)) || undefined
  const terms = { host, brief, settings, problem }
  await locked.decide('watcher', (shift) =>
    claim.shared ? decideSharedAmendments(shift, terms, claim.grant) : decideAmendments(shift, terms),
  )
  return config
}
