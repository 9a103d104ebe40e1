import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { worktrees } from '../../../src/adapters/git/worktrees.js'
import { colour } from '../../../src/web/diff/colour.js'
import { anchorOf, remarkOf } from '../../../src/web/diff/comments.js'
import { filesIn, linesAt } from '../../../src/web/diff/files.js'
import { git, makeRepo, repoAt, writeFiles } from '../../support/git.js'

/** The files of the diff that the service would send. */
async function changed(before, after, more = (_path) => {}) {
  const path = makeRepo(before)
  writeFiles(path, after)
  more(path)
  git(path, 'add', '--all')
  git(path, 'commit', '--message', 'Change')
  return filesIn('app', await worktrees.diff(repoAt(path), 'HEAD~', 'HEAD', 'main'))
}

test('files have their own names, and say what their lines cannot', async () => {
  const files = await changed(
    { 'gone.txt': 'a\n', 'old name.txt': 'the same\n', 'run.sh': 'true\n' },
    { 'résumé 日本.txt': 'x\n', 'plan b/notes.txt': '-- a\n++ b\n', 'logo.png': '\0\0', 'empty b/file': '' },
    (path) => {
      git(path, 'rm', 'gone.txt')
      git(path, 'mv', 'old name.txt', 'new "name".txt')
      chmodSync(join(path, 'run.sh'), 0o755)
    },
  )
  expect(files.map(({ path, notes, added, removed }) => [path, notes, added, removed])).toEqual([
    ['empty b/file', ['new'], 0, 0],
    ['gone.txt', ['deleted'], 0, 1],
    ['logo.png', ['new', 'binary'], 0, 0],
    ['new "name".txt', ['renamed from old name.txt'], 0, 0],
    ['plan b/notes.txt', ['new'], 2, 0],
    ['run.sh', ['mode 100644 → 100755'], 0, 0],
    ['résumé 日本.txt', ['new'], 1, 0],
  ])
  expect(filesIn('app', '')).toEqual([])
})

test('lines have their numbers on both sides, and their endings', async () => {
  const [file] = await changed({ 'a.txt': 'one\ntwo\nthree\n' }, { 'a.txt': 'zero\none\ntwo\r\nthree' })
  expect(
    file.hunks[0].lines.map(({ kind, before, after, text, ending }) => [kind, before, after, text, ending]),
  ).toEqual([
    ['added', null, 1, 'zero', 'LF'],
    ['context', 1, 2, 'one', 'LF'],
    ['removed', 2, null, 'two', 'LF'],
    ['removed', 3, null, 'three', 'LF'],
    ['added', null, 3, 'two', 'CRLF'],
    ['added', null, 4, 'three', 'no newline'],
  ])
  const untested = linesAt(file, [{ path: 'a.txt', line: 3, lines: 2 }])
  expect([...untested]).toEqual(file.hunks[0].lines.slice(2))
})

test('colour keeps the text, follows a comment across lines, and marks the words that differ', async () => {
  const source = (word) => `/* a\n   b */\nconst price = Math.${word}(net) // 😀\n`
  const [file] = await changed({ 'a.js': source('floor') }, { 'a.js': source('round') })
  const { lines } = file.hunks[0]
  const pieces = lines.map((line) => colour(file.path, file.hunks[0]).get(line))
  expect(pieces.map((row) => row.map(({ text }) => text).join(''))).toEqual(lines.map(({ text }) => text))
  expect(pieces[1]).toContainEqual({ text: '   b */', syntax: 'hljs-comment' })
  const marked = pieces.map((row) => row.filter(({ isChanged }) => isChanged).map(({ text }) => text))
  expect(marked).toEqual([[], [], ['floor'], ['round']])
})

test('a worker is told each comment with its place and its line', async () => {
  const [file] = await changed({ 'a.txt': 'old\n' }, { 'a.txt': '  new\n' })
  const [removed, added] = file.hunks[0].lines
  const comments = [
    { ...anchorOf(file, removed, true), text: 'Keep this' },
    { ...anchorOf(file, added, false), text: 'Why? ' },
  ]
  expect(remarkOf('Nearly', comments)).toBe(
    'Nearly\n\na.txt:1 (a removed line, in app)\n> old\nKeep this\n\na.txt:1\n> new\nWhy?',
  )
})
