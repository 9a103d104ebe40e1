import { baseTip } from '../../../src/events/evidence.js'
import { filesOf } from '../evidence.js'
import { startOn } from '../stacks.js'

export function simulatedWorktrees(sim, proc) {
  const { host } = proc.machine

  function prepare(folder, task, { name }, stack) {
    const repo = sim.repos.get(name)
    const branch = `shiftledger/${task}`
    if (!repo.branches.has(branch)) repo.branches.set(branch, { local: new Map(), published: undefined })
    const known = repo.branches.get(branch)
    let start = repo.later(known.local.get(host) ?? known.published, known.published)
    if (!start || repo.landingOf(start)) {
      start = repo.commit({ task, file: undefined, ...startOn(repo, stack) })
      known.start = start
    }
    known.local.set(host, start)
    return { repo: name, path: `${folder}/${name}`, branch, start }
  }

  function seal({ name, forge }, { branch }) {
    const repo = sim.repos.get(name)
    const { start, local } = repo.branches.get(branch)
    const head = local.get(host)
    const size = { files: 1, insertions: 1, deletions: 0 }
    const checkedBy = forge === 'git' ? 'command' : 'forge'
    const change = {
      repo: name,
      branch,
      base: 'main',
      from: start,
      head,
      ...size,
      checkedBy,
      landed: !!repo.landingOf(head),
    }
    return { head, change: repo.commits.get(head).file ? change : undefined }
  }

  function checkOut(folder, { name }, asked, merged) {
    const tip = `${name}-base-${sim.repos.get(name).base.length}`
    const commit = asked === baseTip ? tip : asked
    proc.knows.heads = [...(proc.knows.heads ?? []), commit]
    return { repo: name, path: `${folder}/${name}`, branch: null, start: commit, ...(merged && { base: tip }) }
  }

  return {
    find: (config, _mind, name) =>
      proc.call('worktrees.find', () => {
        const found = config.repos.find((repo) => repo.name === name)
        return found && { ...found, isMind: false }
      }),
    prepare: (folder, task, repos, _signal, stack) =>
      proc.risky('worktrees.prepare', () => repos.map((repo) => prepare(folder, task, repo, stack)), 50),
    checkOut: (folder, repo, commit, merged) =>
      proc.risky('worktrees.checkOut', () => checkOut(folder, repo, commit, merged), 50),
    seal: (repo, checkout) => proc.risky('worktrees.seal', () => seal(repo, checkout), 10),
    buildCandidate: ({ name }, { head }, after) =>
      proc.risky('worktrees.buildCandidate', () => sim.repos.get(name).candidate(head, after), 10),
    inspect: ({ name }, { from, head, candidate }) =>
      proc.risky(
        'worktrees.inspect',
        () => ({ from: candidate?.onto ?? from, ...filesOf(sim.repos.get(name).commits.get(head)) }),
        10,
      ),
    removeIfClean: () => proc.risky('worktrees.removeIfClean', () => true, 10),
    discard: () => proc.risky('worktrees.discard', () => undefined, 10),
    diffSince: () => proc.risky('worktrees.diff', () => ''),
    diff: () => proc.risky('worktrees.diff', () => ''),
    pinSettings: async () => [],
    unpinSettings: async () => undefined,
    diagnose: async () => undefined,
  }
}
