import { committerEnv } from '../../../src/adapters/environment.js'
import { forgeOf } from '../../../src/adapters/forges/index.js'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { addRemote, commit, makeRepo, repoAt } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'

export const signal = new AbortController().signal
export const asWorker = committerEnv('lease-1')
export const description = { title: 'Fix it', body: 'The proof.' }

/** A repo, with or without a remote, and the steps of a task's life in it. */
export function project({ remote: hasRemote = true, files = undefined, ...settings } = {}) {
  const repo = repoAt(makeRepo(files), settings)
  const remote = hasRemote ? addRemote(repo.path) : null
  const forge = forgeOf(repo)
  const prepare = async (task = 'fix', folder = scratch()) => (await worktrees.prepare(folder, task, [repo], signal))[0]
  const seal = (checkout) => worktrees.seal(repo, checkout, 'Finish the task')
  const publish = async (checkout) => {
    const change = { ...(await seal(checkout)).change, pullRequest: null }
    return { ...change, pullRequest: (await forge.publish(repo, change, description)).pullRequest }
  }
  /** A task makes one commit for each set of files, and is published. */
  const finish = async (task, ...commits) => {
    const checkout = await prepare(task)
    for (const edits of commits) commit(checkout.path, edits, undefined, asWorker)
    return { ...(await publish(checkout)), path: checkout.path }
  }
  const poll = (change) => forge.poll(repo, change)
  const merge = (change, upToDate = true) => forge.merge(repo, change, { title: description.title, upToDate })
  return { repo, remote, shared: remote ?? repo.path, forge, prepare, seal, publish, finish, poll, merge }
}
