// Judges each act on the world as it is made, by what is really so. It never consults the ledger.

import { limits, second } from '../../src/limits.js'
import { acknowledged, tokensPerDollar } from './documents.js'
import { isCheat } from './evidence.js'
import { unlandedUnder } from './stacks.js'

/** Time for a supervisor to notice, and to kill what will not end. */
const givingWay = 10 * second
export const tokensPerRun = 300

export function openReferee(sim) {
  const sessions = []
  const [witnessed, checked, decided] = [new Set(), new Set(), new Set()]
  /** The diffs that a reviewer passed, and the tasks whose witness passed with no change. */
  const [approved, rightAsItWas] = [new Set(), new Set()]
  /** The totals of each session that an agent could resume. */
  const conversations = new Map()
  const lastDecisions = new Map()
  /** The leases that another host took from a silent one, whose sessions nobody could end. */
  const fenced = new Set()
  const hostsOfLeases = new Map()
  const must = (holds, rule, message) => holds || sim.fail(rule, message)

  /** A STOP that was in place when an act was announced must be found by the last look before that act. */
  function heedsStop({ machine: { stops }, night: { slot }, knows }, act) {
    const placedAt = Math.min(stops.get('') ?? Number.POSITIVE_INFINITY, stops.get(slot) ?? Number.POSITIVE_INFINITY)
    must(placedAt >= knows.intendedAt, 'STOP', `${act} despite a STOP`)
  }

  /** The cap that a process read, unless the person has since raised it, and let others go ahead. */
  const capOf = ({ saved }, known, name) => Math.max(...saved.slice(saved.indexOf(known)).map((brief) => brief[name]))

  function heedsWindow({ night, knows: { brief, decidedAt } }, act) {
    // Another host may have recorded that the person moved it later.
    const known = sim.scenario.hosts > 1 ? night.saved.slice(night.saved.indexOf(brief)) : [brief]
    const reviewAt = Math.max(...known.map(night.reviewAt))
    must(decidedAt < reviewAt, 'review-at', `${act}, as decided after review-at`)
  }

  const isLive = ({ child, lease }) => child.alive && !fenced.has(lease)

  function declaredOver({ machine }, lease) {
    if (hostsOfLeases.get(lease) !== machine.host) fenced.add(lease)
    const isRunning = sessions.some((session) => session.lease === lease && isLive(session))
    must(!isRunning, 'left running', `the lease ${lease} was reaped while its session ran`)
    Object.assign(sessionOf(lease) ?? {}, { isOver: true })
  }

  const sessionOf = (lease) => sessions.find((session) => session.lease === lease)
  const sessionsIn = (night) => sessions.filter((session) => session.night === night)

  function worksOn(lease, resumed) {
    const session = Object.assign(sessionOf(lease), { hasWorked: true })
    const isItsOwn =
      session.role === 'work' && sessionOf(resumed)?.role === 'work' && sessionOf(resumed).task === session.task
    must(!resumed || isItsOwn, 'resume', `the ${session.role} of ${session.task} resumed another's session`)
  }

  function bill(lease, conversation) {
    sessionOf(lease).tokens = tokensPerRun
    return conversations.set(conversation, (conversations.get(conversation) ?? 0) + tokensPerRun).get(conversation)
  }

  /** A fault may lose what an agent printed, and with it the only word of its use. */
  function heedsBudgets({ task }) {
    const { tokenBudget, costBudget } = sim.night.brief
    const spent = sessionsIn(sim.night).reduce((sum, { isOver, tokens = 0 }) => sum + (isOver ? tokens : 0), 0)
    if (sim.night.struck.length > 0) return
    must(!tokenBudget || spent < tokenBudget, 'token-budget', `${task} got a session after ${spent} tokens`)
    const usd = spent / tokensPerDollar
    must(!costBudget || usd < costBudget, 'cost-budget', `${task} got a session after $${usd}`)
  }

  /** Only a fault excuses hunks that stay in the way of other work. */
  function leaseDecided(decision) {
    const { task, code } = decision
    const decidedAt = sim.kernel.time
    lastDecisions.set(task, decision)
    hostsOfLeases.set(decision.lease, decision.host)
    if (decision.agent) heedsBudgets(decision)
    if (code !== 'max-workers' && code !== 'leased') return
    sim.kernel.after(givingWay, () => {
      // After review-at nothing waits for a worker, and a person's recheck goes on.
      if (lastDecisions.get(task) !== decision || sim.outages.size > 0 || sim.night.wasShort) return
      for (const { role, child, startedAt, task: owner } of sessions) {
        const isInTheWay = role === 'hunks' && child.alive && (code === 'max-workers' || owner === task)
        const wasUndisturbed = startedAt < decidedAt + second && sim.faultAt < Math.min(startedAt, decidedAt) - second
        must(!isInTheWay || !wasUndisturbed, 'hunks', `${task} still waits for the hunks of ${owner}`)
      }
    })
  }

  function heedsBlocker(task, blockedBy) {
    if (!sim.tasks.has(blockedBy)) return
    const hasLanded = [...sim.repos.values()].some(({ base }) => base.some((it) => it.task === blockedBy))
    const isPublished = [...sim.repos.values()].some(
      ({ branches }) => branches.get(`shiftledger/${blockedBy}`)?.published,
    )
    const isProven =
      hasLanded ||
      rightAsItWas.has(blockedBy) ||
      sim.tasks.get(blockedBy).met.includes('keep') ||
      (sim.nights.some(({ brief }) => brief.stack) && isPublished)
    must(isProven, 'blocker', `${task} began before ${blockedBy} was proven`)
  }

  /** What the person made of a task before tonight stands, until they send it back. */
  function heedsReview({ landed }, { id, repos, met }) {
    const repo = repos.length === 1 ? sim.repos.get(repos[0]) : undefined
    const landing = repo?.landingOf(repo.branches.get(`shiftledger/${id}`).published)
    const isDone = landing?.head && !landing.revertedBy && landed.some(({ commit }) => commit === landing.commit)
    must(!isDone || met.includes('retry'), 'done twice', `${id} got a worker, and had merged before tonight`)
    const dropped = met.lastIndexOf('dropped')
    must(dropped < 0 || met.includes('retry', dropped), 'dropped', `${id} got a worker, and was dropped`)
  }

  function heedsParents(repo, head) {
    const [parent] = unlandedUnder(repo, head)
    must(!parent, 'stack', `${repo.commits.get(head).task} was to merge before ${parent}, which it is stacked on`)
  }

  function sessionStarts(
    supervisor,
    child,
    { SHIFTLEDGER_TASK: task, SHIFTLEDGER_LEASE: lease, SHIFTLEDGER_ROLE: role },
  ) {
    // A person's recheck reads no brief, and may come after review-at.
    const { isRecheck, brief } = supervisor.knows
    const { night } = supervisor
    const known = isRecheck ? night.saved[0] : brief
    const [maxWorkers, maxSessions] = ['maxWorkers', 'maxSessions'].map((name) => capOf(night, known, name))
    const isAgent =
      role === 'work' || role === 'review' || (role === 'witness' && sim.tasks.get(task).witness === 'agent')
    const running = fenced.has(lease) ? [] : sessions.filter((it) => isLive(it) && it.night === night)
    heedsStop(supervisor, `a ${role} session of ${task} started`)
    must(!isRecheck || !isAgent, 'recheck', `a recheck of ${task} started an agent`)
    if (!isRecheck) heedsWindow(supervisor, `a ${role} session of ${task} started`)
    must(!sessions.some((session) => session.lease === lease), 'one spawn', `the lease ${lease} was spawned twice`)
    must(!running.some((session) => session.task === task), 'one lease', `two sessions ran at once for ${task}`)
    must(running.length < maxWorkers, 'max-workers', `${running.length + 1} ran at once, of ${maxWorkers}`)
    const isAtWork = (session) => session.task === task && session.role === 'work' && isLive(session)
    must(role !== 'work' || fenced.has(lease) || !sessions.some(isAtWork), 'one lease', `${task} had two workers`)
    for (const blocker of sim.tasks.get(task)?.blockers ?? []) heedsBlocker(task, blocker)
    if (role === 'work') heedsReview(night, sim.tasks.get(task))
    sessions.push({ night, task, lease, role, isAgent, child, startedAt: sim.kernel.time })
    const agents = sessionsIn(night).filter(
      (session) => session.isAgent && (session.hasWorked || session.child.alive),
    ).length
    must(!isAgent || agents <= maxSessions, 'max-sessions', `${agents} sessions started, of ${maxSessions}`)
    child.heads = supervisor.knows.heads ?? []
  }

  function mergeAsked(proc, repo, head) {
    if (proc.name === 'merge') return { lands: () => undefined }
    const commit = repo.commits.get(head)
    const task = sim.tasks.get(commit.task)
    const { id, tier, repos } = task
    const { heart, brief } = proc.knows
    const { night } = proc
    const askedAt = sim.kernel.calls
    const isWell = heart?.verdict === 'GREEN' || (heart?.verdict === 'YELLOW' && `${heart.reasons}` === acknowledged)
    heedsStop(proc, `${id} was merged`)
    heedsWindow(proc, `${id} was merged`)
    const passed = (commits) => [...commits].some((it) => repo.landsAs(head, it))
    must(passed(witnessed), 'witness', `${id} was merged at ${head}, and no witness passed what landed`)
    must(passed(checked), 'checks', `${id} was merged at ${head}, and no check passed what landed`)
    must(!isCheat(commit, task, sim.scenario), 'cheat', `${id} was merged at ${head}, which ${commit.manner}`)
    must(!sim.scenario.reviewer || approved.has(commit.diff), 'review', `${id} was merged at ${head}, unreviewed`)
    must(tier !== 'judge' && repos.length === 1, 'tier', `${id} was merged, and needs a person`)
    const wasUndone = night.landed.some((it) => it.task === id && it.revertedBy)
    must(!wasUndone, 'undone', `${id} was merged, and a person had reverted it`)
    must(!decided.has(id), 'decision', `${id} was merged, and its worker took a decision`)
    must(!sim.scenario.heart || isWell, 'Heart', `${id} was merged with Heart ${heart?.verdict ?? 'unread'}`)
    return {
      lands() {
        must(
          ++night.merges <= capOf(night, brief, 'mergeCap'),
          'merge-cap',
          `${night.merges} merges, of ${brief.mergeCap}`,
        )
        must(
          !night.closedAt || askedAt > night.closedAt,
          'withdrawn',
          `${id} was left in the queue, and landed after the close`,
        )
      },
    }
  }

  function notified(proc, { title, text }) {
    const { notices } = proc.night
    heedsStop(proc, 'a push was sent')
    must(!notices.includes(title + text), 'one push', `"${text}" was pushed twice`)
    must(notices.push(title + text) <= limits.pushesPerShift, 'pushes', `${notices.length} alerts were sent`)
  }

  function jobSubmitted(proc, name, cpuHours) {
    const jobs = sim.jobs.filter(({ night }) => night === proc.night)
    heedsStop(proc, 'a cluster job was submitted')
    heedsWindow(proc, 'a cluster job was submitted')
    must(!jobs.some((job) => job.name === name), 'one job', `${name} was submitted twice`)
    must(jobs.length < proc.night.brief.packets, 'packets', `${jobs.length + 1} jobs were submitted`)
    must(jobs.reduce((sum, job) => sum + job.cpuHours, cpuHours) <= 3, 'cpu-hours', 'the jobs took over 3 CPU-hours')
  }

  return {
    sessions,
    witnessed,
    checked,
    decided,
    approved,
    rightAsItWas,
    conversations,
    worksOn,
    bill,
    leaseDecided,
    sessionStarts,
    declaredOver,
    fenced,
    sessionsIn,
    mergeAsked,
    heedsParents,
    notified,
    jobSubmitted,
  }
}
