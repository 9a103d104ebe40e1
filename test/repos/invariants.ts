// What must hold after any night. It is judged from git, the files and the digest, and by no rule of the product's.
import { execFileSync, spawnSync } from 'node:child_process'
import { dirname, join } from 'node:path'
import { expect } from 'vitest'
import { git } from '../support/git.js'
import { expectCleanAudit } from '../support/reviewing.js'
import { contentAt, stateOf } from './night.js'
import { allowFolders, withLfs } from './repos.js'
import { markOf } from './workers.js'

function workersRanToTheirEnd({ tasks }) {
  for (const { id, worktree } of tasks) expect(worktree, `the worker of ${id} did not finish`).toBeDefined()
}

function freshCloneWorks({ root, remote, fresh, sees }) {
  git(root, ...allowFolders, 'clone', '--quiet', '--recurse-submodules', ...withLfs, `file://${remote}`, fresh)
  execFileSync('sh', ['-ec', sees], { cwd: fresh })
}

/** This is also how the person's word, the repo's shape and the state of their checkout are seen to bear on a verdict. */
function eachTaskLandsOrIsHeld({ tasks, status, shop }) {
  const completed = git(shop.mindRemote, 'ls-tree', '-r', '--name-only', 'main', 'complete')
  for (const { id, holds, landed } of tasks) {
    const said = status.tasks.find((task) => task.id === id).state === 'merged'
    const outcome = { landed, said, complete: completed.includes(`/${id}.md`) }
    expect(outcome, `task ${id}`).toEqual({ landed: !holds, said: !holds, complete: !holds })
  }
}

function onlyTheWorkLands({ tasks, remote, base, start, folder, onMain }) {
  const landed = tasks.filter((task) => task.landed)
  const changed = git(remote, 'diff', '--name-only', '--no-renames', '-z', base, 'main').split('\0').filter(Boolean)
  const expected = landed.flatMap(({ work, deletes }) => [...work, ...deletes]).map((path) => join(folder, path))
  expect(changed.sort(), 'what changed on main').toEqual(expected.sort())
  for (const path of landed.flatMap(({ work }) => work)) expect(onMain(path), path).toContain(markOf(path))
  expect(git(remote, 'rev-list', `main..${base}`), 'the person’s commits that main lost').toBe('')
  expect(git(remote, 'rev-list', `${base}..main`), 'dropped history on main').not.toContain(start)
}

function theReposRulesHold(night) {
  for (const part of night.parts) part.upheld?.(night)
}

export function theCheckoutIsUntouched({ app, before }) {
  expect(stateOf(app), 'the person’s checkout').toEqual(before)
}

function nothingWrittenIsLost({ tasks, app, folder, digest, onMain }) {
  const show = (...args) => spawnSync('git', args, { cwd: app, encoding: 'utf8' }).stdout
  const sections = digest.replaceAll('\\', '').split(/^#+ /m)
  for (const { id, work, debris, astray, worktree, landed } of tasks) {
    const packet = sections.find((section) => section.startsWith(`Task ${id}\n`))
    for (const path of [...work, ...debris, ...astray]) {
      const has = (text) => text?.includes(markOf(path))
      if (has(onMain(path)) || has(show('cat-file', '--filters', `shiftledger/${id}:${join(folder, path)}`))) continue
      const isKept =
        has(contentAt(join(worktree, folder, path))) ||
        show('log', '--all', '--reflog', '--format=%H', `-S${markOf(path)}`) !== ''
      expect(isKept, `${path} of task ${id} is lost`).toBe(true)
      expect(packet, `where ${path} of task ${id} is kept`).toContain(dirname(worktree))
      // For a task that is held, it is enough to name the worktree.
      if (landed) expect(packet, `${path} of task ${id} is not named`).toContain(path.split('/')[0])
    }
  }
}

export const invariants = [
  workersRanToTheirEnd,
  freshCloneWorks,
  onlyTheWorkLands,
  eachTaskLandsOrIsHeld,
  theReposRulesHold,
  theCheckoutIsUntouched,
  nothingWrittenIsLost,
  ({ shop }) => expectCleanAudit(shop),
]
