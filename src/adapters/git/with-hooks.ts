import type { Repo } from '../ports/repos.js'
import { inCheckout, runConfined } from '../sandbox/confined.js'
import { tryGit } from './run.js'

/** How to run git in a checkout where it may start the repo's hooks, which are a branch's code. */
export function gitWithHooks(repo: Repo, writable: string[] = []): typeof tryGit {
  if (!repo.sandbox) return tryGit
  return (cwd, args, options) => runConfined(['git', ...args], inCheckout(repo, cwd, writable), { ...options, cwd })
}
