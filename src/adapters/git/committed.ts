// Judges what a branch's commits add, whoever made them.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Debris } from '../../events/merge.js'
import { debrisOf, whyHuge } from '../../rules/merge/debris.js'
import { shortCommit } from '../../text/wording.js'
import { commitOf, isAncestor } from './history.js'
import type { Span } from './landing.js'
import { trackedIn } from './leftovers.js'
import { git, tryGit } from './run.js'
import { isFetchable, unsealable } from './stray-work.js'
import { sizesOf } from './trees.js'

const modes = { link: '120000', submodule: '160000' }

interface Written {
  path: string
  mode: string
  id: string
  /** What the path held before; undefined if it is new. */
  was: string | undefined
}

/** Reads git's raw diff format. */
function writtenIn(output: string): Written[] {
  const rows = output.matchAll(/:\d{6} (\d{6}) (\w+) (\w+) ([AMT])\0([^\0]+)/g)
  return [...rows].map(([, mode = '', was, id = '', status, path = '']) => ({
    path,
    mode,
    id,
    was: status === 'A' ? undefined : was,
  }))
}

/** A later commit that deletes a huge file does not take it out of what is pushed. */
async function refuseHuge(path: string, { from }: Span, unpublished: string[]): Promise<void> {
  const raw = [
    '--format=',
    '--raw',
    '-z',
    '--no-abbrev',
    '--no-renames',
    '--no-show-signature',
    '--first-parent',
    '--no-merges',
  ]
  const files = writtenIn(await git(path, ['log', ...raw, ...unpublished, '--'])).filter(
    ({ mode }) => mode !== modes.submodule,
  )
  const sizes = await sizesOf(
    path,
    files.flatMap(({ id, was }) => [id, was ?? id]),
  )
  for (const [index, file] of files.entries()) {
    const [now = 0, before = 0] = sizes.slice(2 * index, 2 * index + 2)
    const why = file.was !== undefined && whyHuge(before) ? undefined : whyHuge(now)
    if (why && !(await isInTree(path, from, file.id)))
      throw unsealable(
        path,
        `${file.path}, ${why}, in a commit`,
        "take it out of the branch's commits, or track it with Git LFS",
      )
  }
}

/** A file that was only moved or copied adds nothing. */
async function isInTree(cwd: string, commit: string, blob: string): Promise<boolean> {
  return (await git(cwd, ['ls-tree', '-r', '--full-tree', commit])).includes(blob)
}

async function refuseLostPointer(path: string, head: string, { path: name, id }: Written): Promise<void> {
  const listed = await tryGit(path, [
    'config',
    '-z',
    `--blob=${head}:.gitmodules`,
    '--get-regexp',
    '^submodule\\..*\\.path$',
  ])
  if (!listed.stdout.includes(`\n${name}\0`))
    throw unsealable(path, `a repo of its own at ${name}`, 'make it a submodule, or commit its files without its .git')
  const folder = join(path, name)
  if (existsSync(join(folder, '.git')) && (await isFetchable(folder, id))) return
  throw unsealable(
    path,
    `the submodule ${name} at ${shortCommit(id)}, which was not found on its remote,`,
    'push that commit, or point the submodule at another',
  )
}

/** `commit -a` after a merge of the base takes a submodule's old pointer along. */
async function isRolledBack(path: string, { path: name, id, was }: Written): Promise<boolean> {
  const folder = join(path, name)
  return was !== undefined && (await commitOf(folder, was)) !== undefined && isAncestor(folder, id, was)
}

/** Throws at what must not even be published. Returns the debris, which a person may yet want merged. */
export async function judgeCommitted(path: string, span: Span, unpublished: string[]): Promise<Debris[]> {
  await refuseHuge(path, span, unpublished)
  const written = writtenIn(
    await git(path, ['diff-tree', '-r', '-z', '--ignore-submodules=none', span.from, span.head]),
  )
  const found = new Map<string, Debris>()
  for (const pointer of written.filter(({ mode }) => mode === modes.submodule)) {
    await refuseLostPointer(path, span.head, pointer)
    if (await isRolledBack(path, pointer))
      found.set(pointer.path, { path: pointer.path, why: 'a submodule set back to an older commit' })
  }
  const suspects = written.filter(({ mode, was }) => was === undefined || mode === modes.link)
  const tracked = suspects.length > 0 ? await trackedIn(path, span.from) : new Set<string>()
  for (const { path: file, mode, id } of suspects) {
    const target = mode === modes.link ? await git(path, ['cat-file', 'blob', id]) : undefined
    const debris = debrisOf({ path: file, bytes: 0, target }, tracked)
    if (debris) found.set(debris.path, debris)
  }
  return [...found.values()]
}
