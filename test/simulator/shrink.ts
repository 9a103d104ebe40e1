import { plainScenario } from './plain.js'

/** The path of each field and each item that could be left out, the larger parts first. */
function pathsIn(scenario) {
  const parts = [{ path: [], value: scenario }]
  for (const { path, value } of parts) {
    if (typeof value !== 'object' || value === null) continue
    for (const key of Object.keys(value).reverse())
      if (key !== 'kind') parts.push({ path: [...path, key], value: value[key] })
  }
  return parts.slice(1).map(({ path }) => path)
}

function without(scenario, path) {
  const copy = JSON.parse(JSON.stringify(scenario))
  const owner = path.slice(0, -1).reduce((part, key) => part[key], copy)
  Array.isArray(owner) ? owner.splice(path.at(-1), 1) : delete owner[path.at(-1)]
  return copy
}

/** Leaves out all that a scenario is as bad without. What remains is an argument for `plainScenario`. */
export async function shrink(scenario, isAsBad) {
  let smallest = scenario
  for (let before = null; before !== smallest; ) {
    before = smallest
    for (let index = 0; index < pathsIn(smallest).length; index++) {
      const smaller = without(smallest, pathsIn(smallest)[index])
      if (await isAsBad(plainScenario(smaller))) [smallest, index] = [smaller, index - 1]
    }
  }
  return smallest
}

export function describeFailure(seed, { rule, message }) {
  return `Seed ${seed} breaks "${rule}": ${message}\nReplay it with: npm run sim -- --seed ${seed}`
}
