import fc from 'fast-check'
import { afterAll, test } from 'vitest'
import { killsPerRound, soakRound } from './round.js'

const rounds = Math.ceil(Number(process.env.SOAK_KILLS ?? killsPerRound) / killsPerRound)
const tally = new Map()

// The seed chooses the pauses. Where in its work each is hit is up to the machine.
test.each(Array.from({ length: rounds }, (_, index) => index + 1))(
  'a shift survives SIGKILLs (round %i)',
  async (seed) => {
    const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10_000 })
    await soakRound((below) => numbers.pop() % below, tally)
  },
  300_000,
)

afterAll(() =>
  console.log(
    [...tally]
      .sort()
      .map(([name, count]) => `${count} ${name}`)
      .join(', '),
  ),
)
