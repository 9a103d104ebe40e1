import fc from 'fast-check'
import { scenarios } from './scenario.js'

/** Starting from a seed's own scenario, the smallest that fast-check finds to be as bad. */
export async function shrink(seed, isAsBad) {
  const property = fc.asyncProperty(scenarios, async (scenario) => !(await isAsBad(scenario)))
  return (await fc.check(property, { seed, numRuns: 1, unbiased: true })).counterexample[0]
}

export function describeFailure(seed, { rule, message }) {
  return `Seed ${seed} breaks "${rule}": ${message}\nReplay it with: npm run sim -- --seed ${seed}`
}
