// Whole shifts of real processes and real git, whose every task may merge unattended.
import { equal } from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { type Layout, workplace } from './workplace.js'

interface Line {
  type: string
  at: string
}

export const linesOf = (ledger: string): Line[] =>
  readFileSync(ledger, 'utf8')
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))

export const uncapped = (tasks: number) => ({ 'max-workers': 4, 'max-sessions': 2 * tasks, 'merge-cap': tasks })

/** From the start of `run` to the last merge: the time, and the events. */
export function mergeAll(tasks: number, layout: Layout = {}): { ms: number; events: number } {
  const { cli, ledger } = workplace({
    tasks,
    tier: 'glance',
    terms: uncapped(tasks),
    repo: { check: ['true'] },
    ...layout,
  })
  const began = Date.now()
  cli('run', 'night')
  const lines = linesOf(ledger)
  equal(lines.filter(({ type }) => type === 'merge.landed').length, tasks)
  const last = lines.findLastIndex(({ type }) => type === 'merge.landed')
  return { ms: Date.parse(lines[last].at) - began, events: last + 1 }
}
