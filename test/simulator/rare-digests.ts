// Every tick draws the digest, and nothing in a simulation reads it. Some are still drawn, to show that none throws.
import { digestOf as draw } from '../../src/projections/digest/markdown.js'

export const digestOf = (shift) => (shift.head.seq % 16 === 0 ? draw(shift) : '')
