// `npm run bench [-- CASE...] [--rounds N]` prints each case's ratios, measured in interleaved rounds of one run.
import { availableParallelism, cpus, loadavg } from 'node:os'
import { parseArgs } from 'node:util'
import { markdownTable } from 'markdown-table'
import { appends } from './cases/appends.js'
import { briefing } from './cases/briefing.js'
import { concurrent } from './cases/concurrent.js'
import { largeRepo } from './cases/large-repo.js'
import { longLedger } from './cases/long-ledger.js'
import { manyShifts } from './cases/many-shifts.js'
import { manyTasks } from './cases/many-tasks.js'
import { pace } from './cases/pace.js'
import { plan } from './cases/plan.js'
import { postgres } from './cases/postgres.js'
import { processes } from './cases/processes.js'
import { replay } from './cases/replay.js'
import { reports } from './cases/reports.js'
import { sandbox } from './cases/sandbox.js'
import { startUp } from './cases/start-up.js'
import { streams } from './cases/streams.js'
import { type Case, meets, type Row } from './measure.js'

const cases: Record<string, Case> = {
  pace,
  'many-tasks': manyTasks,
  'many-shifts': manyShifts,
  'large-repo': largeRepo,
  appends,
  concurrent,
  processes,
  postgres,
  replay,
  briefing,
  'start-up': startUp,
  sandbox,
  'long-ledger': longLedger,
  plan,
  reports,
  streams,
}

// Node reads these certificates at every start, which would make `node -e 0` slow and flatter every ratio to it.
delete process.env.NODE_EXTRA_CA_CERTS

const { values, positionals } = parseArgs({ allowPositionals: true, options: { rounds: { type: 'string' } } })
const rounds = Number(values.rounds ?? 7)
const names = positionals.length > 0 ? positionals : Object.keys(cases)
if (!names.every((name) => Object.hasOwn(cases, name)) || !Number.isInteger(rounds) || rounds < 1) {
  console.error(`Usage: npm run bench -- [CASE...] [--rounds N]\nCases: ${Object.keys(cases).join(', ')}`)
  process.exit(2)
}

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`
const table = [['Work', 'Measured', 'Result', 'Target', '']]
for (const name of names) {
  console.error(`Measuring ${name}`)
  table.push(...(await cases[name]({ rounds })).map(cellsOf))
}
console.log(`Node ${process.version} on ${process.platform}, ${machine}; medians of ${rounds} rounds\n`)
console.log(markdownTable(table, { alignDelimiters: false }))

function cellsOf(row: Row): string[] {
  const { work, measured, value, unit, atLeast, atMost } = row
  const result = `${value.toFixed(value < 100 ? 2 : 0)} ${unit}`
  if (atLeast === undefined && atMost === undefined) return [work, measured, result, '', '']
  return [work, measured, result, atMost ? `≤ ${atMost}` : `≥ ${atLeast}`, meets(row) ? 'met' : 'MISSED']
}
