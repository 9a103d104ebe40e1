import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { denialsIn } from '../../projections/digest/sandbox.js'
import { excerptOf } from '../../projections/evidence/excerpt.js'
import { printable } from '../../text/printable.js'
import type { Repo } from '../ports/repos.js'
import type { Ran } from '../run.js'
import { split } from './history.js'
import { git, gitFailure } from './run.js'
import { gitWithHooks } from './with-hooks.js'
import { tryCommit, trySignature, write } from './write.js'

/** A hook that is cut short has refused too: the work may be what made it hang. */
export function hookRefusal(repo: Repo, hook: string, what: string, { exitCode, stdout, stderr, error }: Ran): Failure {
  const verdict = exitCode === undefined ? `did not finish with ${what} (${error})` : `refused ${what}`
  const output = [stdout.trim(), stderr.trim()].filter(Boolean).join('\n')
  const excerpt = excerptOf(output, limits.outputChars * 0.75)
  const said = [...(repo.sandbox ? denialsIn(output, excerpt) : []), excerpt].join('\n')
  return new Failure('hook-refused', printable(`${hook} ${verdict}${said ? `:\n${said}` : '.'}`))
}

/** Stages what a hook rewrote among the files of a commit on `parent`, and says whether there was any. */
async function stageRewrites(path: string, parent: string): Promise<boolean> {
  const differing = async (...args: string[]): Promise<string[]> =>
    split(await git(path, ['diff', '-z', '--name-only', '--no-renames', '--no-relative', ...args, '--']), '\0')
  const changed = await differing('--ignore-submodules')
  const staged = new Set(changed.length > 0 ? await differing('--cached', parent) : [])
  const input = changed.flatMap((file) => (staged.has(file) ? `:(top,literal)${file}\0` : [])).join('')
  if (input !== '') await write(path, ['add', '--update', '--pathspec-from-file=-', '--pathspec-file-nul'], { input })
  return input !== ''
}

/**
 * Commits a worktree's index as a person would: through the repo's hooks, and signed if git is told to. A formatter may
 * rewrite files and then pass or fail; either way the commit is made once more, with what it wrote.
 */
export async function commitStaged(repo: Repo, path: string, message: string): Promise<void> {
  const args = ['commit', '--quiet', '--cleanup=whitespace', '--allow-empty', '--allow-empty-message', '--file=-']
  const commit = (...more: string[]): Promise<Ran> =>
    tryCommit(path, [...args, ...more], message, { withHooks: gitWithHooks(repo), timeout: limits.gitHookMs })
  let ran = await commit()
  if (ran.exitCode === 0 && (await stageRewrites(path, 'HEAD^'))) ran = await commit('--amend')
  else if (ran.exitCode === 1 && (await stageRewrites(path, 'HEAD'))) ran = await commit()
  if (ran.exitCode === 0) return
  // Git exits with 1 for a hook's refusal. A key that fails, or waits for a touch, is nothing that a worker could mend.
  if (ran.exitCode !== 1) await trySignature(path)
  if (ran.exitCode === 128) throw gitFailure(path, args, ran.error)
  throw hookRefusal(repo, 'a commit hook', `the commit "${message.split('\n', 1).join('')}"`, ran)
}
