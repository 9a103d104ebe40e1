import type { Config } from '../../documents/config.js'
import type { FailureCause } from '../../events/values.js'
import { causeOf } from '../../failure.js'
import { defaultBase, fetchBranches, readRefs, remoteOf } from '../git/branches.js'
import { tryGit } from '../git/run.js'
import { fetchingFolderOf, hasOwnBranch, tasksBranch } from './own-branch.js'
import { despiteStaleLocks } from './stale-locks.js'

/** Where the watcher commits in a Mind that has no remote. */
const localBranch = 'shiftledger-mind'

/** Commits that the remote did not take wait under here, one for each slot. */
export const keptRefs = 'refs/shiftledger/kept'

interface Ref {
  name: string
  checkedOut: boolean
}

async function listRefs(root: string): Promise<Ref[]> {
  const format = '--format=%(HEAD)%(refname)'
  const { stdout } = await tryGit(root, ['for-each-ref', format, 'refs/heads', 'refs/remotes', keptRefs])
  const lines = stdout.split('\n').filter(Boolean)
  return lines.map((line) => ({ name: line.slice(1), checkedOut: line.startsWith('*') }))
}

function remoteTip(refs: Ref[], config: Config): string | undefined {
  const names = new Set(refs.map((ref) => ref.name))
  const remotes = [...names].flatMap((name) => /^refs\/remotes\/([^/]+)\//.exec(name)?.[1] ?? [])
  const remote = remotes.includes('origin') ? 'origin' : remotes[0]
  const current = refs.find((ref) => ref.checkedOut)?.name.slice('refs/heads/'.length)
  return [config.mind.branch, 'HEAD', 'main', 'master', current]
    .flatMap((branch) => (remote && branch ? [`refs/remotes/${remote}/${branch}`] : []))
    .find((name) => names.has(name))
}

/** The refs that hold the watcher's commits, as last known here. One git process, and no network. */
export async function lastKnownTips(root: string, config: Config): Promise<string[]> {
  if (hasOwnBranch(root)) return []
  const refs = await listRefs(root)
  const pushed = remoteTip(refs, config)
  return refs
    .map((ref) => ref.name)
    .filter((name) => name === pushed || name === `refs/heads/${localBranch}` || name.startsWith(`${keptRefs}/`))
}

/** The Mind's branch, and where it stands. */
export interface Target {
  /** Null when the commit stays here, as there is no remote or it has never been pushed to. */
  remote: string | null
  /** The branch that the watcher commits to. */
  branch: string
  tip: string | undefined
  /** The branch that people commit to, which the watcher's follows when the two differ. */
  baseName: string
  base: string | undefined
  /** Why the remote could not be fetched, in which case the tips are the last known. */
  unreachable?: FailureCause | undefined
  /** A remote that has neither branch yet. */
  unseeded?: string | undefined
}

async function tipsOf(root: string, prefix: string, names: string[]): Promise<(string | undefined)[]> {
  const wanted = names.map((name) => prefix + name)
  const refs = await readRefs(root, wanted)
  return wanted.map((name) => refs.get(name)?.commit)
}

async function localTarget(root: string, config: Config): Promise<Target> {
  const usual = await defaultBase({ path: root }, null)
  const named = config.mind.branch ?? usual
  const [tip, base, start] = await tipsOf(root, 'refs/heads/', [localBranch, named, usual])
  return { remote: null, branch: localBranch, tip, baseName: named, base: base ?? start }
}

/** The branch of a Mind that has its own, as it stands in this clone. */
export async function ownTarget(root: string): Promise<Target> {
  const [tip] = await tipsOf(root, 'refs/heads/', [tasksBranch])
  return { remote: null, branch: tasksBranch, tip, baseName: tasksBranch, base: tip }
}

/** Fetches, and finds the branch: `mind.branch`, else the remote's default, else main, master or the current one. */
export async function fetchTarget(root: string, config: Config): Promise<Target> {
  const remote = await remoteOf({ path: root })
  const own = hasOwnBranch(root) ? tasksBranch : undefined
  if (remote === null) return own ? ownTarget(root) : localTarget(root, config)
  const baseName = own ?? (await defaultBase({ path: root }, remote).catch(() => defaultBase({ path: root }, null)))
  const branch = own ?? config.mind.branch ?? baseName
  const names = [...new Set([branch, baseName])]
  const tracking = names.map((name) => `refs/remotes/${remote}/${name}`)
  const fetched = despiteStaleLocks(tracking, () => fetchBranches(fetchingFolderOf(root), remote, names))
  const unreachable = await fetched.then(() => undefined, causeOf)
  const [tip, base] = await tipsOf(root, `refs/remotes/${remote}/`, [branch, baseName])
  if (tip || base || unreachable) return { remote, branch, tip, baseName, base, unreachable }
  if (own) return { ...(await ownTarget(root)), remote }
  // A first commit pushed from here would share no history with the person's, and theirs are not ours to publish.
  return { ...(await localTarget(root, config)), unseeded: remote }
}
