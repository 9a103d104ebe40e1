import type { Config } from '../../documents/config.js'
import type { Change, Merge } from '../../projections/shift/state.js'
import { shortCommit } from '../../projections/text.js'
import { recordRevert, refuseRevert } from '../../rules/review/revert.js'
import { decideReading } from '../../rules/review/verdicts.js'
import { propagate } from '../close-out/refresh.js'
import type { Handle } from '../handle.js'
import { repoNamed } from '../sessions/job.js'
import { lookAtTask } from './look-at-task.js'
import { type Outcome, passOn, request } from './request.js'

/** The forge finds a revert that is already there, so a crash before the record needs no intent to recover from. */
async function revertChange(handle: Handle, config: Config, change: Change, { task, commit }: Merge): Promise<void> {
  const repo = await repoNamed(handle, config, change.repo)
  const made = await handle.world.forge(repo).revert(repo, change, commit)
  await request(handle, `revert ${task}`, (shift) => recordRevert(shift, { task, repo: change.repo, ...made }))
}

function describe({ task, repo, commit, reverted }: Merge): string {
  if (!reverted)
    return `${task} was sent back after it merged into ${repo}, so that merge stands. Revert ${shortCommit(commit)} by hand.`
  if (reverted.commit) return `${task} is reverted in ${repo}, by ${shortCommit(reverted.commit)}.`
  return `The base of ${repo} is protected, so the revert of ${task} waits for you at ${reverted.pullRequest?.url}`
}

/** Undoes a task's merge in each of its repos. Reverting an unattended merge revokes the merge rule. */
export async function revertTask(handle: Handle, id: string): Promise<Outcome> {
  const [what, config] = [`revert ${id}`, await handle.mind.config()]
  await lookAtTask(handle, config, id)
  await request(handle, what, (shift) => refuseRevert(shift, id) ?? [])
  const changes = await handle.journal.copy(({ tasks }) => tasks.get(id)?.result?.changes ?? [])
  const standing = changes.filter(({ merge }) => merge && !merge.reverted)
  try {
    for (const change of standing) if (change.merge) await revertChange(handle, config, change, change.merge)
  } catch (error) {
    await propagate(handle)
    throw error
  }
  if (standing.length > 0) await request(handle, what, (latest) => decideReading(latest, id, 'reverted'))
  const { merges } = handle.journal.lastKnown()
  const latest = new Map(merges.filter(({ task }) => task === id).map((merge) => [merge.repo, merge]))
  return passOn(handle, { changed: standing.length > 0, message: [...latest.values()].map(describe).join('\n') })
}
