// An edit takes a project's files, `{ path: content }`, and gives new ones.
// A content is text, `{ program: text }` for an executable, or `{ link: target }`.
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { git } from '../support/git.js'
import { scratch } from '../support/scratch.js'

export const put = (path, content) => (files) => ({ ...files, [path]: content })
export const append = (path, text) => (files) => ({ ...files, [path]: files[path] + text })
export const remove = (path) => (files) => Object.fromEntries(Object.entries(files).filter(([name]) => name !== path))
export const move = (from, to) => (files) => remove(from)({ ...files, [to]: files[from] })

export const replace = (path, old, text) => (files) => {
  const edited = files[path].replace(old, () => text)
  if (edited === files[path]) throw new Error(`${path} has no ${old}`)
  return { ...files, [path]: edited }
}

export const edited = (files, edits) => edits.reduce((result, edit) => edit(result), files)

/** Turns a folder that holds the files `before` into one that holds `after`. */
export function writeChange(folder, before, after) {
  for (const path of Object.keys(before)) if (before[path] !== after[path]) rmSync(join(folder, path))
  for (const [path, content] of Object.entries(after)) {
    if (before[path] === content) continue
    const file = join(folder, path)
    mkdirSync(dirname(file), { recursive: true })
    if (typeof content === 'string' || Buffer.isBuffer(content)) writeFileSync(file, content)
    else if ('program' in content) writeFileSync(file, content.program, { mode: 0o755 })
    else symlinkSync(content.link, file)
  }
}

/** A repo with two commits, detached at the second. */
export function repoWithChange(before, after) {
  const cwd = scratch()
  const commit = (old, files) => {
    writeChange(cwd, old, files)
    git(cwd, 'add', '--all', '--force')
    git(cwd, 'commit', '--quiet', '--allow-empty', '--message', 'Change')
  }
  git(cwd, 'init', '--quiet', '--template=')
  commit({}, before)
  git(cwd, 'checkout', '--quiet', '--detach')
  commit(before, after)
  const [from, head] = git(cwd, 'rev-parse', 'HEAD~', 'HEAD').split('\n')
  return { cwd, from, head }
}
