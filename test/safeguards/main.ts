// npm run safeguards -- [NAME...]: removes each safeguard in turn, as the source is loaded, and shows what notices.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import { execa } from 'execa'
import { importBundled } from '../simulator/bundle.js'
import { scenarioOf } from '../simulator/scenario.js'
import { simulate } from '../simulator/simulate.js'
import { without } from './remove.js'
import { safeguards } from './safeguards.js'

const seedsTried = 2000
const folder = mkdtempSync(join(tmpdir(), 'safeguards-'))
process.on('exit', () => rmSync(folder, { recursive: true }))

async function simulatorWithout(safeguard) {
  const load = ({ path }) =>
    path === resolve(safeguard.file) ? { contents: without(safeguard, readFileSync(path, 'utf8')), loader: 'ts' } : null
  const removal = { name: 'remove a safeguard', setup: (bundler) => bundler.onLoad({ filter: /\.ts$/ }, load) }
  return (await importBundled('simulate.ts', [removal])).simulate
}

/** A seed counts only if it is clean with the safeguard in place. */
async function caughtBySeed(safeguard) {
  const simulateUnsafely = await simulatorWithout(safeguard)
  for (let seed = 1; seed <= seedsTried; seed++) {
    const { failure } = await simulateUnsafely(scenarioOf(seed))
    if (failure && !(await simulate(scenarioOf(seed))).failure)
      return `seed ${seed}, ${failure.rule}: ${failure.message}`
  }
  return undefined
}

async function runTests(paths, removed) {
  const report = join(folder, 'report.json')
  const flags = ['--config=test/safeguards/vitest.config.ts', '--root=.', '--reporter=json', `--outputFile=${report}`]
  rmSync(report, { force: true })
  const env = { REMOVED_SAFEGUARD: removed }
  await execa('vitest', ['run', '--bail=1', ...flags, ...paths], { env, preferLocal: true, reject: false })
  return JSON.parse(readFileSync(report, 'utf8'))
}

/** A file that merely fails to load has noticed nothing. */
async function caughtByTest({ name, tests }) {
  for (const file of (await runTests(tests, name)).testResults) {
    const failed = file.assertionResults.find(({ status }) => status === 'failed')
    if (failed) return `${relative('.', file.name)}: ${failed.title}`
  }
  return undefined
}

const wanted = process.argv.slice(2)
const chosen = safeguards.filter(({ name }) => wanted.length === 0 || wanted.some((part) => name.includes(part)))
const tests = [...new Set(chosen.flatMap((safeguard) => safeguard.tests ?? []))]
if (chosen.length === 0) throw new Error('No safeguard has any of those in its name.')
for (const safeguard of chosen) without(safeguard, readFileSync(safeguard.file, 'utf8'))
if (tests.length > 0 && !(await runTests(tests, '')).success) throw new Error('The tests fail with nothing removed.')

let caught = 0
for (const safeguard of chosen) {
  const catcher = await (safeguard.tests ? caughtByTest : caughtBySeed)(safeguard)
  console.log(`${safeguard.name.padEnd(42)} ${catcher?.split('\n')[0] ?? 'SURVIVED'}`)
  if (catcher) caught++
}
console.log(`${caught} of ${chosen.length} removals were caught.`)
process.exitCode = caught === chosen.length ? 0 : 1
