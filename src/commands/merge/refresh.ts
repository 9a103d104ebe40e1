import type { Config } from '../../documents/config.js'
import { hasCode, messageOf } from '../../failure.js'
import { hour, limits } from '../../limits.js'
import type { Change } from '../../projections/shift/state.js'
import { isAtRest } from '../../rules/merge/polls.js'
import { isIssueDue } from '../../rules/plan/issues.js'
import { since } from '../../rules/shift/retry.js'
import { writeViews } from '../digest/views.js'
import { repoNamed } from '../lease/job.js'
import { pollPackets } from '../lease/packets.js'
import { endLostRechecks } from '../lease/reap.js'
import { commitShift } from '../mind/commit.js'
import { askAwaitedIssues } from '../plan/watch-issues.js'
import type { Ports } from '../ports.js'
import { reviewAutonomy } from '../shift/autonomy.js'
import { contextsOf, type ShiftContext } from '../shift/context.js'
import { tendIssues } from './issues.js'
import { poll } from './land.js'
import { seeStack } from './stack.js'
import { survey, type WatchedChange, watched } from './survey.js'
import { withdrawMerges } from './withdraw.js'

/** A merge that has stood this long is no longer watched for a revert. */
const watchedFor = 14 * 24 * hour

function isWatched({ merge }: Change, now: number): boolean {
  return !merge || (!merge.reverted && since(merge.at, now) < watchedFor)
}

/** Passes on what has been added to a shift's ledger from outside a tick: to the revocations, the issues, the Mind and the views. */
export async function propagate(context: ShiftContext): Promise<Awaited<ReturnType<typeof commitShift>>> {
  await reviewAutonomy(context)
  const config = await context.mind.config()
  await tendIssues(context, config, true)
  const committed = await commitShift(context, config)
  await writeViews(context)
  return committed
}

interface Look {
  context: ShiftContext
  config: Config
  change: WatchedChange
  isAtRest: boolean
}

async function looksOf(context: ShiftContext, config: Config): Promise<Look[]> {
  const now = context.ports.clock.now()
  const changes = await context.journal.copy((shift) =>
    [...shift.tasks.values()].flatMap((task) =>
      (task.result?.changes ?? [])
        .filter((change) => task.phase === 'finished' && isWatched(change, now))
        .map((change) => ({ change: watched(shift, task, change), isAtRest: isAtRest(shift, task, change) })),
    ),
  )
  return changes.map((it) => ({ context, config, ...it }))
}

/** Leaves out what one survey of each repo shows to be unchanged. After one that fails, the polls say what is wrong. */
async function worthPolling(looks: Look[]): Promise<Look[]> {
  const byRepo = new Map<string, Look[]>()
  for (const look of looks.filter(({ isAtRest }) => isAtRest)) {
    const key = JSON.stringify([look.context.claim.config, look.change.repo])
    byRepo.set(key, [...(byRepo.get(key) ?? []), look])
  }
  const unchanged = new Set<WatchedChange>()
  for (const group of byRepo.values()) {
    const [{ context, config, change }] = group as [Look]
    const changes = group.map((look) => look.change)
    const found = await repoNamed(context, config, change.repo)
      .then((repo) => survey(context.ports, repo, changes))
      .catch(() => changes)
    for (const it of changes) if (!found.includes(it)) unchanged.add(it)
  }
  return looks.filter(({ change }) => !unchanged.has(change))
}

async function refreshAll(shifts: { context: ShiftContext; config: Config }[]): Promise<void> {
  const looks: Look[] = []
  for (const { context, config } of shifts) {
    await endLostRechecks(context)
    await askAwaitedIssues(context, config)
    looks.push(...(await looksOf(context, config)))
  }
  const due = await worthPolling(looks)
  for (const { context, config } of shifts) {
    for (const { task, repo } of due.filter((look) => look.context === context).map(({ change }) => change)) {
      await seeStack(context, config, task, 'none')
        .then(() => poll(context, config, { task, repo }))
        .catch((error) => context.ports.warn(`Could not look at ${task}: ${messageOf(error)}`))
    }
    await withdrawMerges(context)
    await pollPackets(context, config)
    const shift = await context.journal.state()
    const hasNews = shift.commitFailure || shift.milestone > (shift.committed?.head.seq ?? 0) || isIssueDue(shift)
    await (hasNews ? propagate(context) : reviewAutonomy(context))
  }
}

/** Finds the merges and reverts that people have made by hand, and completes their tasks in the Mind. */
export async function refresh(context: ShiftContext): Promise<void> {
  await refreshAll([{ context, config: await context.mind.config() }])
}

/** An old shift whose configuration is gone does not keep the others, or a new one, from going on. */
export async function refreshMind(ports: Ports, mindRoot: string): Promise<void> {
  const configs = new Map<string | null, Config>()
  const shifts: { context: ShiftContext; config: Config }[] = []
  for (const context of await contextsOf(ports, mindRoot, limits.shiftsRemembered)) {
    try {
      const config = configs.get(context.claim.config) ?? (await context.mind.config())
      configs.set(context.claim.config, config)
      shifts.push({ context, config })
    } catch (error) {
      if (!hasCode(error, 'no-config')) throw error
      ports.warn(`Could not look at ${context.claim.slot}: ${messageOf(error)}`)
    }
  }
  await refreshAll(shifts)
}
