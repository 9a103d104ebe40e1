// Turns a seed into a case: the names of its parts.
import { diceOf } from '../simulator/dice.js'
import { personParts } from './person.js'
import { repoParts } from './repos.js'
import { acts, needs, ways } from './workers.js'

/** Seeds 1 to 3 share out every part between them, as do seeds 4 to 6, and so on. */
export const roundSize = 3

function shuffled(names, dice) {
  const keyed = names.map((name) => [dice.fraction(), name])
  return keyed.sort(([one], [other]) => one - other).map(([, name]) => name)
}

const mayHold = (act) => acts[act]({ id: 'a', refuses: true }).holds

export function caseOf(seed) {
  const [round, dice] = [diceOf(-Math.ceil(seed / roundSize)), diceOf(seed)]
  const share = (parts) =>
    shuffled(Object.keys(parts), round).filter((_, index) => index % roundSize === seed % roundSize)
  const byChance = (parts, chance) => Object.keys(parts).filter(() => dice.fraction() < chance)
  const inOrder = (parts, names) => Object.keys(parts).filter((name) => names.includes(name))
  const oneOf = (names) => names[dice.below(names.length)]
  // The first round, which `npm test` runs, is kept small.
  const more = seed > roundSize ? 1 : 0

  const person = inOrder(personParts, [...share(personParts), ...byChance(personParts, 0.2 * more)])
  const wayAt = shuffled(Object.keys(ways), dice)
  const dealt = share(acts)
  const harmless = dealt.filter((act) => !mayHold(act))
  const tasks = [
    // A task that merges costs the most, so one has all the acts that allow it.
    { acts: inOrder(acts, harmless) },
    ...dealt.filter(mayHold).map((act) => ({ acts: inOrder(acts, [act, ...byChance(acts, 0.1 * more)]) })),
    ...(more ? [{ acts: byChance(acts, 0.3).filter((act) => !mayHold(act)) }] : []),
    ...person.filter((name) => personParts[name].holdsTask).map((name) => ({ acts: [], person: name })),
  ].map((task, index) => ({ id: 'abcdefghijkl'[index], way: wayAt[index % wayAt.length], ...task }))
  const needed = tasks.flatMap((task) => task.acts).flatMap((act) => (needs[act] ? oneOf(needs[act]) : []))
  const repo = inOrder(repoParts, [...share(repoParts), ...needed, ...byChance(repoParts, 0.2 * more)])
  return { repo, tasks, person, during: oneOf(['work', 'checks']) }
}
