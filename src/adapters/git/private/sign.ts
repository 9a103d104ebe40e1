import { log } from '../history.js'
import { commitTree, signsCommits } from '../write.js'

/** No signing key enters the sandbox. If commits are signed here, this makes a session's again, and returns the tip. */
export async function signNewCommits(cwd: string, tip: string): Promise<string> {
  if (!(await signsCommits(cwd))) return tip
  const fields = ['%H', '%T', '%P', '%an', '%ae', '%aI', '%cn', '%ce', '%cI', '%B']
  const names = ['AUTHOR', 'COMMITTER'].flatMap((who) => ['NAME', 'EMAIL', 'DATE'].map((what) => `GIT_${who}_${what}`))
  const known = ['--branches', '--remotes', '--tags']
  const signed = new Map<string, string>()
  for (const row of await log(cwd, fields, ['--reverse', '--topo-order', tip, '--not', ...known])) {
    const [commit = '', tree = '', parents = '', ...rest] = row
    const identity = Object.fromEntries(names.map((name, index) => [name, rest[index] ?? '']))
    const onto = parents.split(' ').flatMap((parent) => signed.get(parent) ?? (parent || []))
    signed.set(commit, await commitTree(cwd, tree, onto, rest.at(-1) ?? '', identity))
  }
  return signed.get(tip) ?? tip
}
