import { limits } from '../../limits.js'
import { changedFiles, filesOfCommits, isAncestor, log, mainlineOf, mergeTree, split, treeOf } from './history.js'
import { git } from './run.js'

/** A run of commits: those after `from`, up to `head`. */
export interface Span {
  from: string
  head: string
}

/** Whether merging the head into this commit would add nothing. */
export async function holds(cwd: string, commit: string, head: string): Promise<boolean> {
  const [merged, tree] = await Promise.all([mergeTree(cwd, commit, head), treeOf(cwd, commit)])
  return merged.conflicts.length === 0 && merged.tree === tree
}

async function landingOfAncestor(cwd: string, head: string, base: string): Promise<string> {
  const mainline = await log(cwd, ['%H', '%P'], ['--first-parent', `${head}..${base}`])
  if (mainline.length === 0 || mainline.at(-1)?.[1]?.startsWith(head)) return head
  const descendants = new Set(split(await git(cwd, ['rev-list', '--ancestry-path', `${head}..${base}`])))
  return mainline.findLast(([commit = '']) => descendants.has(commit))?.[0] ?? head
}

/** The base's own commits since a span began that touch any of its files, oldest first. */
export async function overlapping(cwd: string, { from, head }: Span, base: string): Promise<string[]> {
  if (from === base) return []
  const files = new Set(await changedFiles(cwd, from, head))
  const changed = await filesOfCommits(cwd, await mainlineOf(cwd, from, base))
  return [...changed].filter(([, paths]) => paths.some((path) => files.has(path))).map(([commit]) => commit)
}

/** The commit that brought a span into the base: by ancestry or, after a squash or a rebase, by content. */
export async function findLanding(cwd: string, span: Span, base: string): Promise<string | undefined> {
  if (await isAncestor(cwd, span.head, base)) return landingOfAncestor(cwd, span.head, base)
  for (const commit of (await overlapping(cwd, span, base)).slice(0, limits.landingCandidates)) {
    if (await holds(cwd, commit, span.head)) return commit
  }
  return undefined
}

/** What the base was just before a span landed, which is several commits back after a fast-forward or a rebase. */
export async function beforeLanding(cwd: string, { from, head }: Span, landing: string): Promise<string> {
  const own = await log(cwd, ['%P', '%at %ae %s'], ['--first-parent', `${from}..${head}`])
  if (landing === head) return own.map(([parents]) => parents?.split(' ')[1]).find(Boolean) ?? from
  // A rebase keeps each commit's author, date and subject.
  const stamps = new Set(own.map(([, stamp]) => stamp))
  const earlier = await log(cwd, ['%H', '%at %ae %s'], ['--first-parent', `-${own.length + 1}`, `${landing}^`])
  return earlier.find(([, stamp]) => !stamps.has(stamp))?.[0] ?? from
}

/** The first later commit of the base that says it undoes the landing, one of the span's commits, or its pull request. */
export async function findRevert(
  cwd: string,
  { from, head }: Span,
  landing: string,
  base: string,
  pullRequest: number | undefined,
): Promise<string | undefined> {
  const later = await log(cwd, ['%H', '%B'], ['--regexp-ignore-case', '--grep=revert', `${landing}..${base}`])
  if (later.length === 0) return undefined
  const landed = [landing, ...split(await git(cwd, ['rev-list', '--first-parent', `${from}..${head}`]))]
  const undoes = (message: string): boolean =>
    [...message.matchAll(/This reverts commit ([0-9a-f]{7,})/g)].some(([, id = '']) =>
      landed.some((commit) => commit.startsWith(id)),
    ) ||
    [...message.matchAll(/^Reverts \S*#(\d+)|^Merge pull request #\d+ from \S+?\/revert-(\d+)-/gm)].some(
      ([, inBody, inBranch]) => Number(inBody ?? inBranch) === pullRequest,
    )
  return later.findLast(([, message = '']) => undoes(message))?.[0]
}
