import { equal } from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { type Case, millisecondsOf, ratio, scratch } from '../measure.js'
import { linesOf } from '../nights.js'
import { workplace } from '../workplace.js'

const tasks = 6
const files = Object.fromEntries(
  Array.from({ length: 30_000 }, (_, index) => [
    `src/part_${index % 300}/file_${index}.js`,
    `export const value = ${index}\n`.repeat(20),
  ]),
)

/** One worker takes the tasks in turn, through the check, the witness and the controls to the merge. */
export const largeRepo: Case = async () => {
  const terms = { 'max-workers': 1, 'max-sessions': tasks, 'merge-cap': tasks }
  const { cli, ledger, app, options } = workplace({ tasks, tier: 'glance', files, terms, repo: { check: ['true'] } })
  const bare = () =>
    millisecondsOf(() => {
      const path = join(scratch(), 'app')
      for (const step of [['add', '--quiet', '--detach'], ['remove']])
        execFileSync('git', ['worktree', ...step, path], { ...options, cwd: app })
    })
  const before = [await bare(), await bare()]
  const began = Date.now()
  cli('run', 'night')
  const merges = linesOf(ledger).filter(({ type }) => type === 'merge.landed')
  equal(merges.length, tasks)
  const ours = (Date.parse(merges[tasks - 1].at) - began) / tasks
  const theirs = [...before, await bare(), await bare()]
  const figures = ratio(
    theirs.map(() => ours),
    theirs,
    'a bare `git worktree add` and `remove`',
    'ms',
  )
  return [{ work: 'A task in a repo of 30,000 files', ...figures, atMost: 2.5 }]
}
