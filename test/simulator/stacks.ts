// Stacks in a simulated repo. A stacked commit `holds` the heads of its parents that it has taken in, and theirs.

const isOpen = ({ landing }) => landing === null

/** What a commit is once it has taken in these heads, and perhaps the whole base. */
export function takingIn(repo, { holds = [], baseHad = 0 }, heads, withBase) {
  const taken = heads.map((head) => repo.commits.get(head))
  return {
    holds: [...new Set([...holds, ...heads, ...taken.flatMap((it) => it.holds ?? [])])],
    baseHad: withBase ? repo.base.length : Math.max(baseHad, ...taken.map((it) => it.baseHad)),
  }
}

export function startOn(repo, { parents = [], hasMergedBlockers = false } = {}) {
  const own = parents.filter((parent) => parent.repo === repo.name)
  const open = own.filter(isOpen).map(({ head }) => head)
  return takingIn(repo, {}, open, open.length === 0 || open.length < own.length || hasMergedBlockers)
}

/** The parents that a head has yet to follow, or undefined once it has them all from the base. */
export function owedBy(repo, head, parents = []) {
  const { holds = [], baseHad } = repo.commits.get(head)
  const lacksLanding = parents.some(({ landing }) => repo.base.slice(baseHad).some(({ commit }) => commit === landing))
  const open = parents.filter(isOpen)
  if (open.length === 0 && !lacksLanding) return undefined
  return { lacksLanding, open, moved: open.filter((parent) => !holds.includes(parent.head)) }
}

export function stackStatus(repo, head, { lacksLanding, open, moved }) {
  const { file } = repo.commits.get(head)
  const clashes = (other) => repo.commits.get(other).file === file && !repo.holdsWork(head, other)
  const isNewWork = (parent) => [parent, ...(repo.commits.get(parent).holds ?? [])].some(clashes)
  const conflicts = moved.some((parent) => isNewWork(parent.head)) ? [file] : lacksLanding ? repo.conflicts(head) : []
  const outdated = lacksLanding || moved.length > 0
  const lacks = moved.map(({ branch, head }) => ({ branch, head }))
  if (lacksLanding) lacks.push({ branch: 'main', head: repo.base.at(-1).commit })
  const stack = { from: open[0]?.head ?? head, target: open[0]?.branch ?? 'main', outdated, lacks, clash: [] }
  return { behind: outdated, conflicts, stack }
}

/** The tasks whose work a head holds, and that have not landed. */
export function unlandedUnder(repo, head) {
  const tasks = (repo.commits.get(head).holds ?? []).map((held) => repo.commits.get(held).task)
  return tasks.filter((task) => !repo.base.some((landed) => landed.task === task))
}
