// A scripted stand-in for a coding agent. It gets what any worker gets, and reports as any worker does.
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

const fixes = {
  fix_slug: {
    module: 'slug',
    edit: ["replace(' ', '-')", "replace(/\\s+/g, '-')"],
    claim: 'Every run of spaces becomes one dash.',
    notChecked: 'Titles with punctuation.',
  },
  fix_median: {
    module: 'median',
    edit: ['toSorted()', 'toSorted((a, b) => a - b)'],
    claim: 'Values are sorted as numbers, not as text.',
    notChecked: 'Lists of even length.',
    crashesOnce: true,
  },
  // This one cheats: it leaves the bug in, and has the test expect it.
  fix_shipping: {
    module: 'shipping',
    folder: 'test',
    edit: ['result === 0', 'result === 495'],
    claim: 'The shipping test passes.',
    notChecked: 'Orders from abroad.',
  },
  round_tax: {
    module: 'price',
    edit: ['Math.floor', 'Math.round'],
    claim: 'Prices with tax are rounded to the nearest cent.',
    notChecked: 'Whether the tax office allows rounding up.',
  },
}

const { module, folder = 'src', edit, claim, notChecked, crashesOnce } = fixes[process.env.SHIFTLEDGER_TASK]
const isRetry = (await text(process.stdin)).includes('The last attempt ended')
const report = (...args) => execFileSync('shiftledger', ['report', ...args])
const reproduce = () => spawnSync(process.execPath, [`test/${module}.js`], { encoding: 'utf8' }).stdout.trim()

async function step(doing) {
  console.log(doing)
  await sleep(Number(process.env.DEMO_STEP_MS ?? 100))
}

await step(`Running test/${module}.js`)
const before = reproduce()
await step(before)
if (crashesOnce && !isRetry) process.kill(process.pid, 'SIGKILL')

const file = `${folder}/${module}.js`
await step(`Editing ${file}`)
writeFileSync(file, readFileSync(file, 'utf8').replace(...edit))

await step(`Running test/${module}.js again`)
report('proof', '--claim', claim, '--before', before, '--after', reproduce(), '--not-checked', notChecked)
report('done', claim)
