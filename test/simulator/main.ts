// npm run sim -- [COUNT] [--seed N] [--from N] [--jobs N] [--automations]
import { fork } from 'node:child_process'
import { once } from 'node:events'
import { inspect, parseArgs } from 'node:util'
import { replayTimer, simulateTimer } from './automations/simulate.js'
import { plainScenario } from './plain.js'
import { scenarioOf } from './scenario.js'
import { describeFailure, shrink } from './shrink.js'
import { simulate } from './simulate.js'

function wholeNumber(name, text, least) {
  if (/^\d+$/.test(text) && Number(text) >= least) return Number(text)
  console.error(`${name} must be a whole number of ${least} or more, not "${text}".`)
  process.exit(2)
}

/** Tells one shift step by step: if it fails, the smallest one like it that fails too. */
async function replay(seed) {
  const { failure } = await simulate(scenarioOf(seed))
  const breaksTheSame = async (smaller) => (await simulate(smaller)).failure?.rule === failure.rule
  const scenario = failure ? await shrink(scenarioOf(seed), breaksTheSame) : scenarioOf(seed)
  const told = await simulate(plainScenario(scenario), { log: console.log })
  console.log(inspect(scenario, { depth: null, maxArrayLength: null, breakLength: 160, compact: 2 }))
  console.log(failure ? describeFailure(seed, told.failure) : `Seed ${seed} breaks nothing.`)
  return failure ? [seed] : []
}

async function runSeeds({ from, count, stride, automations }) {
  // Stacks take a while to capture, and a replay has them.
  Error.stackTraceLimit = 0
  const [tally, failed] = [new Map(), []]
  for (let seed = from; seed < from + count; seed += stride) {
    const { failure } = await (automations ? simulateTimer(seed, { tally }) : simulate(scenarioOf(seed), { tally }))
    if (failure) console.log(describeFailure(seed, failure) + (automations ? ' --automations' : ''))
    if (failure) failed.push(seed)
    if (seed % 5000 === 0) console.log(`At seed ${seed}.`)
  }
  const { user, system } = process.cpuUsage()
  return { tally: [...tally], failed, cpuMs: (user + system) / 1000 }
}

async function inChild(share) {
  const child = fork(process.argv[1], [JSON.stringify(share)])
  const died = once(child, 'close').then(() => Promise.reject(new Error(`The job from seed ${share.from} died.`)))
  return (await Promise.race([once(child, 'message'), died]))[0]
}

function printTally(entries) {
  const totals = new Map()
  for (const [key, times] of entries) totals.set(key, (totals.get(key) ?? 0) + times)
  for (const key of [...totals.keys()].sort())
    console.log(`${totals.get(key).toLocaleString('en-US').padStart(12)}  ${key}`)
}

async function runMany(from, count, jobs, automations) {
  const shares = Array.from({ length: jobs }, (_, job) => ({
    from: from + job,
    count: count - job,
    stride: jobs,
    automations,
  }))
  const results = await Promise.all(shares.map(jobs === 1 ? runSeeds : inChild))
  const failed = results.flatMap((result) => result.failed).sort((a, b) => a - b)
  const cpuMs = results.reduce((sum, result) => sum + result.cpuMs, 0)
  printTally(results.flatMap(({ tally }) => tally))
  console.log(`Seeds ${from} to ${from + count - 1}, at ${(cpuMs / count).toFixed(1)} ms of CPU each.`)
  console.log(failed.length > 0 ? `${failed.length} failed: ${failed.join(' ')}` : 'None failed.')
  return failed
}

export async function main() {
  if (process.send && process.argv[2]?.startsWith('{')) return process.send(await runSeeds(JSON.parse(process.argv[2])))
  const text = (fallback) => ({ type: 'string', default: fallback })
  const options = { seed: { type: 'string' }, from: text('1'), jobs: text('1'), automations: { type: 'boolean' } }
  const { values, positionals } = parseArgs({ options, allowPositionals: true })
  const [from, jobs] = [wholeNumber('--from', values.from, 0), wholeNumber('--jobs', values.jobs, 1)]
  const count = wholeNumber('COUNT', positionals[0] ?? '1000', 1)
  const tell = values.automations ? replayTimer : replay
  const failed = await (values.seed
    ? tell(wholeNumber('--seed', values.seed, 0))
    : runMany(from, count, jobs, values.automations))
  process.exitCode = failed.length > 0 ? 1 : 0
}
