import { type NextActor, type RefusalTraits, refusalsByStep } from '../../src/events/refusals.js'
import { withTable } from './with-table.js'

const actors: Record<NextActor, string> = {
  watcher: 'The watcher',
  worker: 'A worker',
  review: 'You, to decide',
  person: 'You, to mend it',
  nobody: 'Nobody',
}

function rowsOf(table: Record<string, RefusalTraits>): string[][] {
  return Object.entries(table).map(([code, { sentence, next, transient }]) => [
    `\`${code}\``,
    sentence,
    transient === true ? 'The shift waits' : actors[next],
  ])
}

const { merge, ...others } = refusalsByStep

export function mergeRefusalsPage(): Promise<string> {
  return withTable('docs/rules.md', [['Refusal', 'When', 'Who acts next'], ...rowsOf(merge)])
}

export function refusalsPage(): Promise<string> {
  const rows = Object.entries(others).flatMap(([step, table]) => rowsOf(table).map((row) => [step, ...row]))
  return withTable('docs/refusals.md', [['Step', 'Refusal', 'When', 'Who acts next'], ...rows])
}
