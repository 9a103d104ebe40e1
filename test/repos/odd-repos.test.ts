// ODD_SEEDS=17 runs one seed, and ODD_SEEDS=4-100 a range.
import { onTestFailed, test } from 'vitest'
import { stringify } from 'yaml'
import { caseOf, roundSize } from './cases.js'
import { invariants, theCheckoutIsUntouched } from './invariants.js'
import { runNight } from './night.js'
import { personParts } from './person.js'

const [first, last = first] = (process.env.ODD_SEEDS ?? `1-${roundSize}`).split('-').map(Number)
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index)

test.each(seeds)('only the task’s own work lands, and none is lost: seed %i', { timeout: 600_000 }, async (seed) => {
  const odd = caseOf(seed)
  let digest = ''
  onTestFailed(
    () => void process.stderr.write(`ODD_SEEDS=${seed} npm test -- test/repos\n${stringify(odd)}\n${digest}`),
  )

  const night = await runNight(odd)
  digest = night.digest.split('###')[0]
  for (const invariant of invariants) await invariant(night)

  for (const name of odd.person) await personParts[name].afterwards?.(night, night.tasks[0].id)
  theCheckoutIsUntouched(night)
})
