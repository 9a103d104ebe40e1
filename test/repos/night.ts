// Builds a case with real git, and runs a real shift on it.
import { existsSync, lstatSync, readFileSync, readlinkSync, renameSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { globSync } from 'tinyglobby'
import { expect, onTestFinished } from 'vitest'
import { isPermanent } from '../../src/events/permanent.js'
import { limits } from '../../src/limits.js'
import { commit, git, writeFiles } from '../support/git.js'
import { ok } from '../support/reviewing.js'
import { workshop } from '../support/workshop.js'
import { headerOf, personParts } from './person.js'
import { allowFolders, repoParts } from './repos.js'
import { workerOf } from './workers.js'

/** A file's text or a link's target; undefined if it is neither. */
export function contentAt(path) {
  if (!existsSync(`${dirname(path)}/`)) return undefined
  const stats = lstatSync(path, { throwIfNoEntry: false })
  if (stats?.isSymbolicLink()) return readlinkSync(path)
  return stats?.isFile() ? readFileSync(path, 'utf8').slice(0, 1000) : undefined
}

/** All that is the person's in their checkout. */
export function stateOf(app) {
  const paths = globSync(['**', '.git/{HEAD,config,info/sparse-checkout}'], {
    cwd: app,
    dot: true,
    ignore: '.git/*/*/**',
  })
  const theirs = paths.filter((path) => !/^\.git\/(?!HEAD|config|info\/sparse)/.test(path))
  return {
    files: Object.fromEntries(theirs.map((path) => [path, contentAt(join(app, path))])),
    index: git(app, 'ls-files', '--stage', '-t'),
    commits: git(app, 'rev-parse', 'HEAD', 'main'),
    stashes: git(app, 'log', '--walk-reflogs', '--ignore-missing', '--format=%H', '--committer=test@', 'refs/stash'),
  }
}

function buildRepo(world, parts, ids) {
  const { app, elsewhere, remote, root, folder } = world
  renameSync(app, elsewhere)
  git(elsewhere, 'remote', 'set-url', 'origin', `file://${remote}`)
  const tracked = ['package.json', ...ids.flatMap((id) => [`old-${id}`, `shared-${id}`])]
  commit(elsewhere, {
    '.gitignore': 'node_modules/\n*.log\n',
    ...Object.fromEntries(tracked.map((path) => [join(folder, path), `"${path}"\n`])),
    ...Object.assign({}, ...parts.map(({ files }) => files)),
  })
  for (const part of parts) part.history?.(world)
  commit(elsewhere, { 'regretted.txt': 'regretted\n' })
  const start = commit(elsewhere, { 'leaked.txt': 'leaked\n' })
  git(elsewhere, 'push', '--quiet')
  git(root, ...allowFolders, 'clone', '--quiet', ...parts.flatMap(({ clone }) => clone ?? []), `file://${remote}`, app)
  for (const part of parts) part.checkout?.(world)
  return start
}

/** The worker and the check say that they have begun, and wait, so that the person can act at a known moment. */
function writeScripts({ shop, root, sees }, tasks) {
  const gates = join(root, 'gates')
  const preamble = `set -e
    pause() { touch "${gates}/$1.began"; until [ -e "${gates}/$2" ]; do [ -d "${gates}" ]; sleep 0.2; done; }
    top=$(git rev-parse --show-toplevel); (cd "$top"; ${sees})`
  writeFiles(root, { 'check.sh': `${preamble}\npause check checks\n` })
  shop.setWorker(`${preamble}
    put() { case "$1" in */*) mkdir -p "./\${1%/*}";; esac; echo "$2" > "./$1"; }
    retry() { "$@" || { sleep 1; "$@"; }; }
    pause "$SHIFTLEDGER_TASK" work
    # A repair changes nothing.
    [ ! -e "${gates}/$SHIFTLEDGER_SLOT.$SHIFTLEDGER_TASK" ] || exec touch "$SHIFTLEDGER_DONE"
    case "$SHIFTLEDGER_TASK" in\n${tasks.map(({ id, script }) => `${id})\n${script};;`).join('\n')}\nesac
    printf %s "$top" > "${gates}/$SHIFTLEDGER_SLOT.$SHIFTLEDGER_TASK"
    touch "$SHIFTLEDGER_DONE"`)
}

async function runShift(world, { tasks, person, during }) {
  const { shop, root } = world
  // A failure that is known to last is otherwise tried again for twenty seconds.
  const { failuresPerStep } = limits
  Object.assign(limits, { failuresPerStep: 1 })
  onTestFinished(() => void Object.assign(limits, { failuresPerStep }))
  let hasEnded = false
  const run = shop.cli('run', 'night').finally(() => {
    hasEnded = true
  })
  for (const [moment, names] of Object.entries({ work: tasks.map(({ id }) => id), checks: ['check'] })) {
    const haveBegun = () => hasEnded || names.every((name) => existsSync(join(root, 'gates', `${name}.began`)))
    await expect.poll(haveBegun, { timeout: 300_000 }).toBe(true)
    for (const name of moment === during ? person : [])
      personParts[name].meanwhile?.(world, tasks.find((task) => task.person === name)?.id)
    shop.open(moment)
  }
  // A step that goes on failing would keep the shift open until review-at.
  const stuckOn = () => shop.data('closeout.failed').filter((failure) => !isPermanent(failure))[2]
  await expect.poll(() => hasEnded || stuckOn(), { timeout: 500_000, interval: 500 }).toBeTruthy()
  if (!hasEnded) await shop.cli('stop', '--all', '--kill')
  await run
  expect(stuckOn(), 'a step that fails again and again').toBeUndefined()
}

/** Returns what the invariants judge. */
export async function runNight(odd) {
  const parts = odd.repo.map((name) => repoParts[name])
  const ids = odd.tasks.map(({ id }) => id)
  const settings = Object.assign({}, ...parts.map((part) => part.settings))
  const shop = workshop({
    tasks: Object.fromEntries(ids.map((id) => [id, headerOf(id)])),
    brief: { 'merge-cap': ids.length, 'max-workers': ids.length, 'max-sessions': 50 },
    repo: { ...settings, check: ['sh', '-c', 'sh "$GATES/../check.sh"'] },
    remotes: true,
  })
  const { root, app, appRemote: remote } = shop
  const [folder, up] = settings.path ? ['web', '../'] : ['', '']
  const sees = ['true', ...parts.flatMap((part) => part.sees ?? [])].join('; ')
  const refuses = parts.some((part) => part.refuses)
  const world = { shop, root, app, remote, elsewhere: join(root, 'elsewhere'), folder, up, sees, refuses }
  world.start = buildRepo(world, parts, ids)
  const tasks = odd.tasks.map((task) => {
    const worker = workerOf(task, world)
    return { ...task, ...worker, code: `${task.id}.code`, holds: worker.holds || !!task.person }
  })
  writeScripts(world, tasks)
  const before = stateOf(app)

  await runShift(world, odd)

  const fresh = join(root, 'fresh')
  const onMain = (path) => contentAt(join(fresh, folder, path))
  return {
    ...world,
    parts,
    before,
    fresh,
    onMain,
    /** Where the person last put main. */
    base: git(world.elsewhere, 'rev-parse', 'HEAD'),
    digest: (await shop.cli('digest')).stdout,
    status: await ok(shop, 'status'),
    tasks: tasks.map((task) => ({
      ...task,
      worktree: contentAt(join(root, 'gates', `night.${task.id}`)),
      landed: git(remote, 'ls-tree', 'main', '--', join(folder, task.code)) !== '',
    })),
  }
}
