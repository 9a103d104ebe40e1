/** Seeded chance (a Weyl sequence, mixed): for a scenario, and for what that leaves open, such as how long a call takes. */
export function diceOf(seed) {
  let state = seed | 0
  const fraction = () => {
    state = (state + 0x9e3779b9) | 0
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32
  }
  const below = (bound) => Math.floor(fraction() * bound)
  return {
    fraction,
    below,
    oneIn: (times) => below(times) === 0,
    oneOf: (...choices) => choices[below(choices.length)],
    upTo: (most, draw) => Array.from({ length: below(most + 1) }, draw),
  }
}
