// Each safeguard, as the text that is taken out of the source, and what is left in its place.

const inFile =
  (file, tests) =>
  (name, remove, leave = 'false') => ({ name, file: `src/${file}.ts`, remove, leave, tests })

/** With no tests named, it is for the simulator's seeds to notice. */
const leases = inFile('rules/leases/guards')
const merges = inFile('rules/close-out/guards')
const mergesByRule = inFile('rules/close-out/guards', 'test/rules/close-out')
const packets = inFile('rules/packet', 'test/rules/packet.test.ts')
const moves = inFile('rules/close-out/moves', 'test/rules/close-out')
const outbox = 'test/rules/outbox.test.ts'
const durability = 'test/store/file/durability.test.ts'
const stopFile = 'await world.home.stopFile(claim.slot)'

export const safeguards = [
  leases('cap: max-workers', 'shift.live.size >= maxWorkers'),
  leases('cap: max-sessions', 'capsOf(shift).sessions.used >= maxSessions'),
  leases('cap: token-budget', 'refuseBudget(shift)', 'undefined'),
  merges('cap: merge-cap', 'refuseOverCap(shift, task) ?? ', ''),
  inFile('projections/counters', 'test/rules/close-out')(
    'cap: a merge in doubt',
    ', ...shift.mergesInDoubt.keys()',
    '',
  ),
  inFile('rules/push', 'test/rules/push.test.ts')('cap: pushes', 'tried.length >= limits.pushesPerShift'),
  packets('cap: packets', 'packets.used >= allowance.packets'),
  packets('cap: cpu-hours', 'request.cpuHours > left'),
  moves('cap: repairs', 'task.repairs >= limits.repairsPerTask'),
  inFile('limits', 'test/rules/leases')('cap: deaths of a task', 'deathsPerTask: 2', 'deathsPerTask: 9'),
  inFile('rules/grant')('cap: review-at', 'if (isExpired(brief, now))', 'if (false)'),
  inFile('rules/leases/outbox', outbox)('cap: drafts', 'drafts >= limits.draftsPerShift'),
  inFile('rules/leases/outbox', outbox)('cap: lines of an outbox', 'tally.lines++ >= limits.outboxLines'),
  moves('cap: updates of a change', 'change.updates < limits.updatesPerChange', 'true'),
  inFile('rules/retry', 'test/rules/retry.test.ts')(
    'cap: failures of a step',
    'setback.count >= limits.failuresPerStep',
  ),
  inFile('rules/leases/guards', 'test/rules/leases')(
    'cap: refused spawns',
    'refused.count < limits.refusedSpawns',
    'true',
  ),

  merges('merge: a witness passed on this head', '!currentWitness(task)?.passed'),
  inFile('projections/checks')('merge: the head has not moved', 'sameHeads(it.heads, heads)', 'true'),
  mergesByRule('merge: the witness did not fail', 'witness?.passed === false'),
  inFile('events/worker-line')(
    'merge: a worker is not its own witness',
    "'decision', 'question'",
    "'witness', 'decision', 'question'",
  ),
  merges('merge: Heart is well', 'refuseHeart(shift.brief, shift.heart)', 'undefined'),
  merges('merge: Heart was just read', '!isFresh(shift, host, shift.heart)'),
  merges('merge: the tier is not judge', "task.tier === 'judge'"),
  mergesByRule('merge: it is no release', "task.type === 'release'"),
  merges('merge: it changes one repo', 'repos > 1'),
  merges('merge: no decision was reported', 'task.decisions.length > 0'),
  inFile('rules/close-out/guards', outbox)('merge: every line was read', 'unreadLinesOf(shift, task.id)', 'undefined'),
  mergesByRule('merge: no decision label', '/^decision[ _-]taken$/i.test(label)'),
  mergesByRule("merge: it leaves the Mind's files alone", 'change.seen?.mindFiles', 'undefined'),
  mergesByRule('merge: the repo has a check', "change.checkedBy === 'nobody'"),
  mergesByRule('merge: a check ran', "checksOf(task, change) !== 'green'"),
  mergesByRule('merge: no check is pending', "checksOf(task, change) === 'pending'"),
  mergesByRule('merge: no check is red', "checksOf(task, change) !== 'red'", 'true'),
  mergesByRule('merge: the checks have settled', 'isSettling(shift, change, host)'),
  mergesByRule("merge: the forge's own rules are met", 'refuseBlocked(change) ??', ''),
  inFile('rules/close-out/withdraw', 'test/simulator/queue.test.ts')(
    'merge: it is withdrawn at a STOP',
    'if (shift.stop)',
    'if (false)',
  ),
  inFile('rules/close-out/withdraw', 'test/simulator/queue.test.ts')(
    'merge: it is withdrawn when its head moves',
    'head !== present',
  ),
  mergesByRule('merge: no conflict', 'conflicts.length > 0'),
  mergesByRule('merge: it is not closed', "change.seen?.state === 'closed'"),
  mergesByRule('merge: it is not behind', 'if (change.seen?.behind)', 'if (false)'),
  mergesByRule('merge: the rule is not revoked', "refuseRevoked(shift.revoked, 'merge')", 'undefined'),
  mergesByRule('merge: the task is in scope', 'refuseScope(shift.brief, task.document)', 'undefined'),
  mergesByRule('merge: the grant is in force', 'refuseAction(shift, host, now)', 'undefined'),
  mergesByRule('merge: one at a time', 'shift.merging.has(change.repo)'),
  mergesByRule('merge: the Shadow row is in', 'refuseUnlogged(shift) ??', ''),
  mergesByRule('merge: the Mind can be written', 'refuseUnwritable(shift) ??', ''),
  mergesByRule('merge: the forge was just asked', 'isFresh(shift, host, change.seen)', 'true'),
  inFile('adapters/forges/sighting', 'test/adapters/forges/index.test.ts')(
    'merge: the forge has the same head',
    'seen.head !== change.head',
  ),
  inFile('rules/grant', 'test/rules/close-out')('merge: it is no shadow shift', 'shift.brief.shadow'),

  inFile('commands/sessions/reap')(
    'an orphan is ended before its lease is',
    'await endSession(world, lease, killAfter(shift, lease.host))',
    "'gone'",
  ),
  inFile('rules/tick-lock')('the fence on a stale tick', 'claim?.tick === tick && isCurrent(claim, now)', 'true'),
  inFile('rules/tick-lock', 'test/rules/tick-lock.test.ts')(
    'the tick lock',
    'held && held.tick !== deadTick && isCurrent(held, now)',
  ),
  inFile('commands/sessions/supervise')('second look at STOP: a session', 'if (stopFile)', 'if (false)'),
  inFile('commands/close-out/merge', 'test/simulator/last-looks.test.ts')(
    'second look at STOP: a merge',
    '(await lookForStop(handle))',
  ),
  inFile('commands/tick/pushes', 'test/simulator/last-looks.test.ts')('second look at STOP: a push', stopFile),
  inFile('commands/tick/packets', 'test/simulator/last-looks.test.ts')('second look at STOP: a cluster job', stopFile),
  inFile('rules/leases/outbox', outbox)('the outbox offset, when recording', 'offset >= lease.outbox.offset', 'true'),
  inFile('projections/shift/leases')('the outbox offset, in the state', 'Math.max(outbox.offset, end)', '0'),
  inFile('commands/shift/post-digest')(
    'the marker in the comment',
    '(await tracker.findComment(issue, marker)) ??',
    '',
  ),
  inFile('store/journal')('the sync before acting on what was read', 'await log.sync()\n', ''),
  inFile('store/file/writer', durability)('the sync of an append', 'syncLedger(fd, progress)', ''),
  inFile('store/file/reader', durability)("the sync of a dead writer's line", 'syncLedger(fd, progress)', ''),
  inFile('store/file/sync', durability)('the memory of a failed sync', 'progress.failedSync = error', ''),
  inFile('store/file/disk', durability)("the sync of a ledger's name", '    syncFolder(folder)', ''),
  inFile('store/file/disk', durability)('the sync of a new folder', 'syncFolder(dirname(made))', ';'),
  inFile('store/file/repair', durability)('the sync of a repair', 'syncLedger(fd, progress)', ''),
  inFile('store/file/repair', durability)("the sync of a torn line's side file", 'syncFolder(dirname(path))', ''),
  inFile('store/file/extend', durability)("the sync of a shared ledger's copy", 'fdatasyncSync(fd)', ''),
]

/** Throws unless the text to remove stands in the source exactly once. */
export function without({ name, file, remove, leave }, source) {
  const parts = source.split(remove)
  if (parts.length === 2) return parts.join(leave)
  throw new Error(`"${name}" no longer applies: ${file} has \`${remove}\` ${parts.length - 1} times.`)
}
