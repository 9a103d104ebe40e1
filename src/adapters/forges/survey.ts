// Tells which of many changes are worth a poll, with a number of git commands that does not grow with them.
import { isMindFile } from '../../documents/mind-files.js'
import { branchPrefix, fetchBranches, readRefs, remoteOf } from '../git/branches.js'
import { filesOfCommits, log, mainlineOf } from '../git/history.js'
import { tryGit } from '../git/run.js'
import type { Repo, Watched } from '../ports/repos.js'

/** The newest commit of the base that is known to have been there when the change was last seen. */
function lastBaseOf({ merge, seen, from }: Watched): string {
  return merge?.commit ?? seen?.behindBy?.[0] ?? from
}

/** Those on which the base's new commits may bear: by a landing, a conflict, a revert or a rewrite. */
async function reachedByBase(repo: Repo, base: string, changes: Watched[]): Promise<Watched[]> {
  const behind = changes.filter((change) => lastBaseOf(change) !== base)
  if (behind.length === 0) return []
  const fork = await tryGit(repo.path, ['merge-base', '--octopus', base, ...new Set(behind.map(lastBaseOf))])
  if (fork.error !== undefined) return behind
  const oldest = fork.stdout.trim()
  const [mainline, reverts] = await Promise.all([
    mainlineOf(repo.path, oldest, base),
    log(repo.path, ['%H', '%P'], ['--regexp-ignore-case', '--grep=revert', `${oldest}..${base}`]),
  ])
  const reverting = reverts.map(([commit = '', parents = '']) => [commit, ...parents.split(' ', 1)])
  const [onBase, own] = await Promise.all([
    filesOfCommits(repo.path, [...mainline, ...reverting]),
    filesOfCommits(
      repo.path,
      behind.map(({ head, from }) => [head, from]),
    ),
  ])
  const history = [oldest, ...mainline.map(([commit = '']) => commit)]
  return behind.filter((change) => {
    const known = history.indexOf(lastBaseOf(change))
    if (known < 0) return true
    const since = change.merge ? reverting.map(([commit = '']) => commit) : history.slice(known + 1)
    const files = new Set(own.get(change.head))
    const matters = (file: string): boolean =>
      files.has(file) || (change.heedsBase && !(repo.isMind && isMindFile(file)))
    return since.some((commit) => onBase.get(commit)?.some(matters))
  })
}

export async function surveyInGit(repo: Repo, changes: Watched[]): Promise<Watched[]> {
  const remote = await remoteOf(repo)
  const bases = [...new Set(changes.map(({ base }) => base))]
  const names = [...bases.filter((base) => !base.startsWith(branchPrefix)), branchPrefix]
  if (remote !== null) await fetchBranches(repo.path, remote, names)
  const shared = remote === null ? 'refs/heads/' : `refs/remotes/${remote}/`
  const refs = await readRefs(repo.path, [...names.map((name) => shared + name), `refs/heads/${branchPrefix}`])
  const hasMoved = ({ branch, seen, merge }: Watched): boolean => {
    const [published, local] = [shared, 'refs/heads/'].map((prefix) => refs.get(prefix + branch)?.commit)
    if (merge) return false
    if (published === undefined) return seen?.state !== 'closed'
    return published !== seen?.head || (seen.unpushed ?? published) !== (local ?? published)
  }
  const found = new Set(changes.filter(hasMoved))
  for (const name of bases) {
    const [base, onIt] = [refs.get(shared + name)?.commit, changes.filter((it) => it.base === name && !found.has(it))]
    for (const change of base ? await reachedByBase(repo, base, onIt) : onIt) found.add(change)
  }
  return [...found]
}
