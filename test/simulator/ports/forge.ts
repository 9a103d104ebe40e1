import { refuseByStatus } from '../../../src/adapters/forges/change-status.js'
import { readThreads, reply } from '../../../src/adapters/forges/pull-threads.js'
import { Failure } from '../../../src/failure.js'
import { discussionOf, stranger } from '../comments.js'
import { owedBy, stackStatus, takingIn } from '../stacks.js'

const checksTake = 1500

/** A repo on `github` has pull requests, runs its own checks and may have a merge queue. One on `git` has none. */
export function simulatedForge(sim, proc, { name, forge }) {
  const repo = sim.repos.get(name)
  const { kernel } = sim
  const { now } = proc.machine

  function checksOn(head) {
    const commit = repo.commits.get(head)
    if (forge === 'git') return 'none'
    commit.checks ??= { doneAt: kernel.time + checksTake, passed: sim.nextVerdict(commit.task) !== 'fail' }
    if (kernel.time < commit.checks.doneAt) return 'pending'
    if (commit.checks.passed) sim.referee.checked.add(head)
    return commit.checks.passed ? 'green' : 'red'
  }

  function poll(change) {
    const { published, closed, labels = [], inQueue, ejected, awaits } = repo.branches.get(change.branch)
    const head = repo.later(change.head, published)
    const seen = { head, behind: false, conflicts: [], checks: 'none', detail: '', labels, mindFiles: [], merge: null }
    const landed = repo.landingOf(change.head) ?? repo.landingOf(head)
    if (landed) {
      const { commit, at, revertedBy } = landed
      return { ...seen, state: 'merged', head: landed.head, merge: { commit, at, revertedBy } }
    }
    if (closed) return { ...seen, state: 'closed', ...(forge === 'github' && { pullClosed: true }) }
    const owed = owedBy(repo, head, change.parents)
    return {
      ...seen,
      state: 'open',
      behind: repo.isBehind(head),
      ...(change.candidate && repo.landsAs(head, change.candidate.commit) && { landsAs: change.candidate.commit }),
      conflicts: repo.conflicts(head),
      ...(owed && stackStatus(repo, head, owed)),
      checks: ejected === head ? 'red' : checksOn(head),
      ...(forge === 'github' && { queued: !!inQueue, awaits }),
    }
  }

  const discussionOn = (branch) => discussionOf(proc, repo.branches.get(branch))
  const host = {
    discussion: (number) =>
      proc.risky('forge.discussion', () => discussionOn([...repo.branches.keys()][number - 1]), 30),
    mayWrite: async (author) => author !== stranger,
  }

  function hasNews({ seen, merge, ...change }) {
    if (!merge && repo.branches.get(change.branch).said?.length) return true
    const status = poll(change)
    if (merge) return !status.merge || !!status.merge.revertedBy
    const differs = (key) => JSON.stringify(status[key]) !== JSON.stringify(seen[key])
    return ['state', 'head', 'behind', 'conflicts', 'checks', 'labels', 'awaits'].some(differs)
  }

  function publish({ branch, head }) {
    const known = repo.branches.get(branch)
    Object.assign(known, { published: repo.later(head, known.published), closed: false })
    const number = [...repo.branches.keys()].indexOf(branch) + 1
    const url = `https://github.example/${name}/pull/${number}`
    return { remote: 'origin', pullRequest: forge === 'github' ? { number, url } : null }
  }

  function close(branch) {
    const known = repo.branches.get(branch)
    if (forge === 'github' && known?.published) Object.assign(known, { closed: true, inQueue: undefined })
    return []
  }

  function update({ branch, head, parents }) {
    const known = repo.branches.get(branch)
    if (known.published !== head) throw new Failure('moved', `${branch} has moved`)
    const owed = owedBy(repo, head, parents)
    const conflicts = owed ? stackStatus(repo, head, owed).conflicts : repo.conflicts(head)
    if (conflicts.length > 0) throw new Failure('conflict', `${branch} conflicts with main`)
    const [commit, moved] = [repo.commits.get(head), owed?.moved.map((parent) => parent.head) ?? []]
    known.published = repo.commit({ ...commit, ...takingIn(repo, commit, moved, owed?.lacksLanding ?? true) })
    return known.published
  }

  function merge(change, upToDate) {
    const seen = poll(change)
    sim.referee.heedsParents(repo, change.head)
    const refused = refuseByStatus(change, seen, upToDate)
    if (refused !== undefined) return { refused }
    if (seen.merge) return { commit: seen.merge.commit }
    if (seen.awaits) return { refused: `it awaits ${seen.awaits}` }
    const commit = repo.commits.get(change.head)
    const asked = sim.referee.mergeAsked(proc, repo, change.head)
    const land = () => {
      if (!commit.isWanted) asked.lands()
      return repo.land(change.head, commit.isWanted ? 'person' : 'watcher', now()).commit
    }
    if (forge === 'git' || !sim.scenario.mergeQueue) return { commit: land() }
    const branch = repo.branches.get(change.branch)
    branch.inQueue ??= {}
    const entry = branch.inQueue
    kernel.after(sim.scenario.queueTakes, () => {
      const { state, head } = poll(change)
      if (branch.inQueue !== entry) return
      // After a push it stays armed, as an auto-merge does, until it is withdrawn.
      if (head !== change.head) return
      branch.inQueue = undefined
      if (state === 'open') land()
    })
    return { queued: true }
  }

  function revert(commit) {
    const landed = repo.base.find((it) => it.commit === commit)
    landed.revertedBy ??= `${commit}-revert`
    return { commit: landed.revertedBy, pullRequest: null }
  }

  return {
    publish: (_repo, change) => proc.risky('forge.publish', () => publish(change), 30),
    async poll(config, change) {
      const [seen, said] = await proc.risky('forge.look', () => [poll(change), discussionOn(change.branch)], 30)
      return seen.state === 'open' && forge === 'github'
        ? { ...seen, ...(await readThreads(host, config, said)) }
        : seen
    },
    close: (_repo, branch) => proc.risky('forge.close', () => close(branch), 30),
    reply: (config, { number }, ...rest) => reply(host, config, number, ...rest),
    survey: (_repo, changes) => proc.risky('forge.survey', () => changes.filter(hasNews), 30),
    update: (_repo, change) => proc.risky('forge.update', () => update(change), 30),
    merge: (_repo, change, { upToDate }) => proc.risky('forge.merge', () => merge(change, upToDate), 30),
    revert: (_repo, _change, commit) => proc.risky('forge.revert', () => revert(commit), 30),
    diagnose: async () => undefined,
  }
}

export function simulatedWithdraw(sim, proc) {
  function withdraw({ url, number }) {
    const repo = sim.repos.get(url.split('/').at(-3))
    const branch = [...repo.branches.values()][number - 1]
    branch.inQueue = undefined
    return repo.landingOf(branch.published) ? 'merged' : 'withdrawn'
  }
  return (pullRequest) => proc.risky('forge.withdraw', () => withdraw(pullRequest), 30)
}
