import { startConfined } from '../adapters/sandbox/start.js'
import { messageOf } from '../failure.js'
import { termination } from './signals.js'

/** A shell's word for a command that could not start, which no one takes for a verdict. */
const notStarted = 127

/** `shiftledger confine CONFINEMENT COMMAND…`, which only shiftledger itself calls. Returns the exit status. */
export async function confine([confinement = '', ...command]: string[]): Promise<number> {
  try {
    return await startConfined(JSON.parse(confinement), command, termination())
  } catch (error) {
    process.stderr.write(`shiftledger: ${messageOf(error)}\n`)
    return notStarted
  }
}
