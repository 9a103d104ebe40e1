import { type Config, fingerprintOf } from '../../documents/config.js'
import { describeProblems } from '../../documents/problem.js'
import { Failure } from '../../failure.js'
import { hostOf } from '../../projections/shift/lookups.js'
import { clip, shellWord } from '../../projections/text.js'
import { decideAmendments } from '../../rules/amend.js'
import { decideSharedAmendments } from '../../rules/hosts/terms.js'
import { rememberStore } from '../handle.js'
import { readBrief, shownPath } from '../shift/read-brief.js'
import type { Turn } from '../shift/turn.js'

async function joinedOn({ world, journal }: Turn): Promise<string | undefined> {
  return hostOf(await journal.state(), world.host).settings?.mindBranch
}

/** Another branch's brief and tasks are no amendment, so the shift waits. Returns whether it does. */
export async function suspendOnOtherBranch(turn: Turn): Promise<boolean> {
  const { world, mind } = turn
  const branch = await joinedOn(turn)
  if (branch === undefined || !(await mind.hasLeft(branch))) return false
  const problem = `the Mind's checkout has left the branch ${branch}, and its files differ. Run \`git switch ${shellWord(branch)}\` there.`
  await turn.decide('watcher', (shift) =>
    decideAmendments(shift, { host: world.host, brief: undefined, settings: undefined, problem }),
  )
  return true
}

/** Records what the person has changed in the brief and the configuration. Returns the latter, if it reads. */
export async function readTerms(turn: Turn): Promise<Config | undefined> {
  const { world, mind, claim } = turn
  if (await suspendOnOtherBranch(turn)) return undefined
  const { dispatched } = (await turn.journal.state()).brief
  const { brief, errors } = await readBrief(mind, claim.brief, Date.parse(dispatched))
  const problems = brief ? [] : [describeProblems(shownPath(mind.root, claim.brief), errors)]
  const config = await mind.config().catch((error) => {
    if (!(error instanceof Failure)) throw error
    problems.push(error.message)
    return undefined
  })
  // The branch may have changed while they were read.
  if (await suspendOnOtherBranch(turn)) return undefined
  if (!world.store) await rememberStore(turn, config?.store)
  const { host } = world
  const mindBranch = (await joinedOn(turn)) ?? (await mind.branch())
  const settings = config && {
    host,
    lanes: config.lanes,
    timing: config.timing,
    heart: !!config.heart,
    // Not even a hash of the store's password belongs in the ledger.
    fingerprint: fingerprintOf({ ...config, store: undefined }),
    ...(mindBranch && { mindBranch }),
  }
  const problem = world.mask(clip(problems.join('\n'), 1000)) || undefined
  const terms = { host, brief, settings, problem }
  await turn.decide('watcher', (shift) =>
    claim.shared ? decideSharedAmendments(shift, terms, claim.grant) : decideAmendments(shift, terms),
  )
  return config
}
