import fc from 'fast-check'
import { scenarios, settingsOf } from './scenario.js'

/** Starting from a seed's own scenario, the smallest that fast-check finds to be as bad. */
export async function shrink(seed, isAsBad) {
  const ofSeed = scenarios.map((scenario) => ({ ...scenario, ...settingsOf(seed) }))
  const property = fc.asyncProperty(ofSeed, async (scenario) => !(await isAsBad(scenario)))
  return (await fc.check(property, { seed, numRuns: 1, unbiased: true })).counterexample[0]
}

export function describeFailure(seed, { rule, message }) {
  return `Seed ${seed} breaks "${rule}": ${message}\nReplay it with: npm run sim -- --seed ${seed}`
}
