import type { Config } from '../../documents/config.js'
import type { Change, Merge } from '../../projections/shift/state.js'
import { recordRevert, refuseRevert } from '../../rules/review/merge.js'
import { decideReverted } from '../../rules/review/verdicts.js'
import { commandLine } from '../../text/shell.js'
import { shortCommit } from '../../text/wording.js'
import { repoNamed } from '../lease/job.js'
import { propagate } from '../merge/refresh.js'
import type { ShiftContext } from '../shift/context.js'
import { type Outcome, passOn, pollTask, request } from './request.js'

/** The forge finds a revert that is already there, so a crash before the record needs no intent to recover from. */
async function revertChange(
  context: ShiftContext,
  config: Config,
  change: Change,
  { task, commit }: Merge,
): Promise<void> {
  const repo = await repoNamed(context, config, change.repo)
  const made = await context.ports.forge(repo).revert(repo, change, commit)
  await request(context, `revert ${task}`, (shift) => recordRevert(shift, { task, repo: change.repo, ...made }))
}

function describe({ task, repo, commit, reverted }: Merge): string {
  if (!reverted)
    return `${task} was sent back after it merged into ${repo}, so that merge stands. Revert ${shortCommit(commit)} by hand.`
  if (reverted.commit) return `${task} is reverted in ${repo}, by ${shortCommit(reverted.commit)}.`
  if (!reverted.pullRequest) return `The merge of ${task} was already taken off the base of ${repo}.`
  return `The base of ${repo} is protected, so the revert of ${task} waits for you at ${reverted.pullRequest.url}`
}

/** Undoes a task's merge in each of its repos. Reverting an unattended merge revokes the merge rule. `text` tells later workers why. */
export async function revertTask(context: ShiftContext, id: string, text: string | null = null): Promise<Outcome> {
  const [what, config] = [`revert ${id}`, await context.mind.config()]
  await pollTask(context, config, id)
  await request(context, what, (shift) => refuseRevert(shift, id) ?? [])
  const changes = await context.journal.copy(({ tasks }) => tasks.get(id)?.result?.changes ?? [])
  const standing = changes.filter(({ merge }) => merge && !merge.reverted)
  try {
    for (const change of standing) if (change.merge) await revertChange(context, config, change, change.merge)
  } catch (error) {
    await propagate(context)
    throw error
  }
  const reason = text?.trim() ? context.ports.mask(text) : null
  const isNews = standing.length > 0 || reason !== null
  const told = isNews ? await request(context, what, (latest) => decideReverted(latest, id, reason)) : []
  const { merges } = context.journal.lastKnown()
  const latest = new Map(merges.filter(({ task }) => task === id).map((merge) => [merge.repo, merge]))
  const lines = [
    ...[...latest.values()].map(describe),
    ...(reason && told.length > 0 ? [`To try again, \`${commandLine('retry', id)}\`: its worker is told why.`] : []),
  ]
  return passOn(context, { changed: standing.length + told.length > 0, message: lines.join('\n') })
}
