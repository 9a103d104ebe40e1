import { Failure } from '../failure.js'

export function isInsideAgent(): boolean {
  return Boolean(process.env.SHIFTLEDGER_LEASE || process.env.SHIFTLEDGER_AUTOMATION)
}

/** The guards are there to stop a worker's mistakes, so a worker cannot speak for the person. */
export function requirePerson(verb: string): void {
  if (isInsideAgent()) throw new Failure('not-a-person', `Only a person may ${verb}, and this is an agent's session.`)
}
