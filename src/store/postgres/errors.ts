import { Failure, messageOf } from '../../failure.js'

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '')
const isFromServer = (error: unknown): boolean => error instanceof Error && 'severity' in error

/** SQLSTATEs of a lost connection, a server that is starting, stopping or full, and a wait that was cut short. */
const passingStates = /^(08...|57P0[1-35]|53300|55P03|25P03)$/
const networkCodes = /^(E(CONN|HOST|NET|AI_)[A-Z]+|ENOTFOUND|ENOENT|EPIPE|ETIMEDOUT|EADDRNOTAVAIL)$/
/** The driver gives these no code. */
const driverMessages = /^(Connection terminated|timeout|Query read timeout|Client has encountered a connection error)/

/** Whether trying again may help. The statement that met such an error may have taken effect. */
export function isPassing(error: unknown): boolean {
  if (error instanceof Failure) return false
  if (isFromServer(error)) return passingStates.test(codeOf(error))
  return networkCodes.test(codeOf(error)) || driverMessages.test(messageOf(error))
}

const mends: [state: RegExp, mend: string][] = [
  [/^28/, 'Check the user and the password, in the address, $PGPASSWORD or ~/.pgpass.'],
  [/^3D000$/, 'Create it with `createdb`; shiftledger makes its own tables.'],
  [
    /^42501$/,
    'The first writer needs CREATE on the database; others need USAGE, SELECT and INSERT in the schema shiftledger.',
  ],
  [/^25006$/, 'Name the primary server, not a standby.'],
  [/^53100$/, 'Free some space on the server.'],
]

export function explain(error: unknown, database: string): Failure {
  if (error instanceof Failure) return error
  // A refusal on each of a name's addresses comes as one error with no message.
  const cause = messageOf(error) || codeOf(error)
  if (isPassing(error)) {
    const mend = 'Check that the server is running and that this host can reach it.'
    return new Failure('store-unreachable', `${database}: PostgreSQL does not answer (${cause}). ${mend}`)
  }
  const mend = mends.find(([state]) => state.test(codeOf(error)))?.[1] ?? 'Check the address and the server’s log.'
  return new Failure('store-refused', `${database}: PostgreSQL refused (${cause}). ${mend}`)
}
