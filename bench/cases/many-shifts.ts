import { type Case, ratio } from '../measure.js'
import { linesOf, uncapped } from '../nights.js'
import { workplace } from '../workplace.js'

const nights = 100
const samples = 5

/** Each night merges one task, and leaves one to the person. Returns the time from the start of `run` to its first lease. */
function runNight(place: ReturnType<typeof workplace>, night: number): number {
  const slot = `night-${String(night).padStart(3, '0')}`
  const ledger = place.addShift(slot, { [`merges_${night}`]: 'glance', [`waits_${night}`]: 'judge' }, uncapped(2))
  const began = Date.now()
  place.cli('run', slot)
  place.cli('review', slot, '--minutes', '5')
  return Date.parse(linesOf(ledger).find(({ type }) => type === 'lease.granted')?.at ?? '') - began
}

const newMind = () => workplace({ tasks: 0, repo: { check: ['true'] } })

/** The last few nights take turns with the first nights of new Minds. */
export const manyShifts: Case = async () => {
  const place = newMind()
  for (let night = 1; night < nights; night++) runNight(place, night)
  const rounds = Array.from({ length: samples }, (_, index) => [
    runNight(place, nights + index),
    runNight(newMind(), 1),
  ])
  const [late, first] = [0, 1].map((column) => rounds.map((round) => round[column]))
  return [{ work: 'The first lease of the 100th shift', ...ratio(late, first, 'the first shift', 'ms'), atMost: 1.5 }]
}
