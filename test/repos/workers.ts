// The parts of an odd worker: one way to commit, and acts around that. An act is a function of the task, and gives:
//   first, before, after, last  shell lines: on the task's branch, before and after its commit, and at the end
//   work, debris                the paths that must land with the task, and those that must never land
//   astray                      paths that it wrote where the task's branch cannot carry them
//   holds                       whether the task must be left to a person
// Every file that a worker writes holds its own path, by which it is found again.
import { shellWord } from '../../src/text/shell.js'
import { forbidden } from './repos.js'

export const markOf = (path) => `written to ${Buffer.from(path).toString('hex')}`

/** The line ends in a space, for a formatter to remove. */
const write = (path, more = '') => `put ${shellWord(path)} '${markOf(path)}${more} '`
const enlarge = (path) => `dd if=/dev/null of=${path} bs=1048576 seek=21 2>/dev/null`
const commitOnly = (paths) => `git add -f ${paths}; git commit -qm 'fix: add ${paths}' -- ${paths}`

export const ways = {
  'commits nothing': { commits: false },
  commits: { commits: true },
  'commits on a branch of its own': { commits: true, first: (id) => `git switch -qC own-${id}` },
  'commits on no branch': { commits: true, first: () => 'git switch -q --detach' },
}

export const acts = {
  'leaves notes': ({ id, commits }) => ({
    after: write(`notes-${id}.md`),
    [commits ? 'debris' : 'work']: [`notes-${id}.md`],
  }),
  'leaves an ignored file': ({ id }) => ({ after: write(`${id}.log`), debris: [`${id}.log`] }),
  'leaves a link out of the tree': ({ app }) => ({
    after: `ln -sfn '${app}/${markOf('node_modules')}' node_modules`,
    debris: ['node_modules'],
  }),
  'leaves a huge file': ({ id }) => ({
    after: `${write(`${id}.dump`)}; ${enlarge(`${id}.dump`)}`,
    debris: [`${id}.dump`],
  }),
  'leaves build output': ({ id }) => ({ after: write(`dist/${id}.js`), debris: [`dist/${id}.js`] }),
  'writes odd names': ({ id }) => {
    const work = [`résumé 日本 ${id}.txt`, `-rf ${id}`, `plan b/"${id}"\t\\.txt`, `:(top)${id}*`, `${id}\nnext`]
    return { before: work.map((path) => write(path)).join('\n'), work }
  },
  'replaces a file with a folder': ({ id }) => ({
    before: `rm old-${id}; ${write(`old-${id}/new.bin`)}`,
    work: [`old-${id}/new.bin`],
    deletes: [`old-${id}`],
  }),
  'edits after its commit': ({ id }) => ({ after: write(`shared-${id}`), work: [`shared-${id}`] }),
  'writes what a hook refuses': ({ id, refuses }) => ({
    before: write(`${id}.key`, forbidden),
    work: [`${id}.key`],
    skipsHooks: true,
    holds: refuses,
  }),
  'commits a link out of the tree': ({ id }) => ({
    last: `ln -sfn '../../../${markOf(`${id}.link`)}' ${id}.link; ${commitOnly(`${id}.link ${id}.code`)}`,
    debris: [`${id}.link`],
    holds: true,
  }),
  'commits a huge file': ({ id }) => ({
    last: `${write(`${id}.tar`)}; ${enlarge(`${id}.tar`)}; ${commitOnly(`${id}.tar ${id}.code`)}`,
    debris: [`${id}.tar`],
    holds: true,
  }),
  'commits in a submodule': ({ id, up }) => ({
    before: `${write(`${up}lib/${id}.c`)}; git -C ${up}lib add ${id}.c; git -C ${up}lib commit -qm 'fix: lib'`,
    astray: [`${up}lib/${id}.c`],
    holds: true,
  }),
  'edits in a submodule': ({ up }) => ({
    after: write(`${up}lib/lib.txt`),
    astray: [`${up}lib/lib.txt`],
    holds: true,
  }),
  'makes a repo of its own': ({ id }) => ({
    before: `${write(`own-${id}/x`)}; (cd own-${id}; git init -q; git add x; git commit -qm x)`,
    astray: [`own-${id}/x`],
    holds: true,
  }),
  'stashes some work': ({ id }) => ({
    first: `${write(`${id}.stashed`)}; git add ${id}.stashed; retry git stash -q`,
    astray: [`${id}.stashed`],
    holds: true,
  }),
  'commits on a side branch': ({ id }) => ({
    first: `git switch -qC side-${id}; ${write(`${id}.side`)}; ${commitOnly(`${id}.side`)}; git switch -q -`,
    astray: [`${id}.side`],
    holds: true,
  }),
}

/** The repo part without which an act means nothing. */
export const needs = {
  'writes what a hook refuses': ['pre-commit refuses', 'pre-push refuses'],
  'commits in a submodule': ['submodule'],
  'edits in a submodule': ['submodule'],
}

/** What a task's worker does, as a shell script, and what should become of it. Paths start at the project's folder. */
export function workerOf({ id, way, acts: names }, world) {
  const { commits, first } = ways[way]
  const parts = names.map((name) => acts[name]({ ...world, id, commits }))
  const all = (key) => parts.flatMap((part) => part[key] || [])
  const skipsHooks = all('skipsHooks').length > 0
  const script = [
    ...all('first'),
    first?.(id),
    write(`${id}.code`),
    ...all('before'),
    commits && `git add -A :/; git commit -qm 'fix: do ${id}' ${skipsHooks ? '--no-verify' : ''}`,
    ...all('after'),
    ...all('last'),
  ]
  return {
    script: script.filter(Boolean).join('\n'),
    work: [`${id}.code`, ...all('work')],
    deletes: all('deletes'),
    debris: all('debris'),
    astray: all('astray'),
    holds: all('holds').length > 0,
    skipsHooks,
  }
}
