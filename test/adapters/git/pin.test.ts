// tests safeguards: git settings
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { targetOf } from '../../../src/adapters/forges/gh.js'
import { git as ourGit } from '../../../src/adapters/git/run.js'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { addHook, commit, git, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { project } from './task.js'

async function pinned(settings = {}, arrange = () => undefined) {
  const [it, holder] = [project(settings), scratch()]
  arrange(it.repo.path)
  const changes = () => worktrees.pinSettings(it.repo.path, holder)
  expect(await changes()).toEqual([])
  return { ...it, holder, changes, set: (...words) => git(it.repo.path, 'config', ...words) }
}

describe('the git settings that a shift opened with', () => {
  it('keep its fetches, pushes and merges on the remote, however that is redirected', async () => {
    const { repo, remote, set, changes, finish, merge } = await pinned()
    const fork = join(scratch(), 'fork.git')
    git(remote, 'clone', '--quiet', '--bare', remote, fork)
    const refs = git(fork, 'for-each-ref')
    set('remote.origin.url', fork)
    set('remote.origin.pushurl', fork)
    set(`url.${fork}.insteadOf`, remote)
    set(`url.${fork}.pushInsteadOf`, remote)
    set('core.bare', 'true')

    const { commit } = await merge(await finish('fix', { 'a.txt': 'a' }))
    expect(git(remote, 'rev-parse', 'main')).toBe(commit)
    expect(git(repo.path, 'rev-parse', 'origin/main')).toBe(commit)
    expect(git(fork, 'for-each-ref')).toBe(refs)
    const found = await changes()
    expect(found).toHaveLength(5)
    for (const { undo } of found) git(repo.path, ...undo.split(' ').slice(1))
    expect(await changes()).toEqual([])
  })

  it('keep a merge with no remote from moving the branch under a checkout that was made bare', async () => {
    const { repo, set, finish, merge } = await pinned({ remote: false })
    const change = await finish('fix', { 'a.txt': 'a' })
    set('core.bare', 'true')
    expect(await merge(change)).toHaveProperty('commit')
    expect(existsSync(join(repo.path, 'a.txt'))).toBe(true)
  })

  it('keep its hooks, until they are released', async () => {
    const { repo, set, holder, prepare } = await pinned()
    const { path } = await prepare()
    addHook(repo.path, 'pre-commit', 'echo refused; exit 1')
    set('core.hooksPath', '/dev/null')
    commit(path, { 'a.txt': 'a' })
    const ours = () => ourGit(path, ['commit', '--allow-empty', '--message=Ours'])
    await expect(ours()).rejects.toThrow('refused')
    await worktrees.unpinSettings(repo.path, holder)
    await ours()
  })

  it('keep who makes and signs its commits', async () => {
    for (const name of ['AUTHOR_NAME', 'AUTHOR_EMAIL', 'COMMITTER_NAME', 'COMMITTER_EMAIL'])
      vi.stubEnv(`GIT_${name}`, undefined)
    onTestFinished(() => void vi.unstubAllEnvs())
    const key = join(scratch(), 'key')
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
    const identity = { 'user.name': 'Ana', 'user.email': 'ana@example.com' }
    const own = { ...identity, 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': key }
    const { remote, set, changes, prepare, publish, merge } = await pinned({}, (path) => {
      for (const setting of Object.entries(own)) git(path, 'config', ...setting)
    })
    const checkout = await prepare()
    writeFiles(checkout.path, { 'a.txt': 'a' })
    const changed = ['commit.gpgsign', 'gpg.ssh.program', 'user.email', 'author.name', 'committer.email']
    for (const name of changed) set(name, 'false')

    await merge(await publish(checkout))
    for (const made of ['main', 'main^2'])
      expect(git(remote, 'cat-file', 'commit', made)).toMatch(/(Ana <ana@example.com>.*){2}SSH SIGNATURE/s)
    expect((await changes()).map(({ key }) => key).sort()).toEqual(changed.sort())
  })

  it('keep the repo on GitHub, and are reported with no credential, and only where they matter', async () => {
    const url = 'https://s3cret@github.com/example/app.git'
    const { repo, set, changes } = await pinned({}, (path) => git(path, 'remote', 'set-url', 'origin', url))
    set('branch.other.remote', 'origin')
    set('submodule.lib.url', '../lib')
    set('core.hooksPath', '.husky/_')
    set('remote.mine.url', '../mine')
    expect(await changes()).toEqual([])
    set('remote.origin.url', 'https://github.com/fork/app.git')
    set('url.https://me:s3cret@github.com/.insteadOf', 'https://github.com/')
    expect(await targetOf(repo)).toMatchObject({ slug: 'example/app' })
    expect(await changes()).toHaveLength(2)
    expect(JSON.stringify(await changes())).not.toContain('s3cret')
  })
})
