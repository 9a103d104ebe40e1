import { Failure, messageOf } from '../../failure.js'

const codeOf = (error: unknown): string => (error instanceof Error && 'code' in error ? String(error.code) : '')
const isFromServer = (error: unknown): boolean => error instanceof Error && 'severity' in error

/** SQLSTATEs of a lost connection, a server that is starting, stopping or full, and a wait that was cut short. */
const transientStates = /^(08...|57P0[1-35]|53300|55P03|25P03)$/
const networkCodes = /^(E(CONN|HOST|NET|AI_)[A-Z]+|ENOTFOUND|ENOENT|EPIPE|ETIMEDOUT|EADDRNOTAVAIL)$/
/** The driver gives these no code. */
const driverMessages = /^(Connection terminated|timeout|Query read timeout|Client has encountered a connection error)/

/** The driver opens no file but a certificate or a key that the address names. */
const isFromFile = (error: unknown): boolean =>
  error instanceof Error && 'syscall' in error && (error.syscall === 'open' || codeOf(error) === 'EISDIR')

/** By the code and the message together, since PgBouncer gives one code to all that it refuses. The first fit counts. */
const mends: [refusal: RegExp, mend: string][] = [
  [
    /^28000 .*(no encryption|SSL off)$|^08P01 SSL required/,
    'It takes no unencrypted connection from this user and host. Add ?sslmode=verify-full to the address.',
  ],
  [/^28000 .*pg_hba\.conf/, 'Allow this user and host in the server’s pg_hba.conf.'],
  [
    /^28|^08P01 .*(authentication failed|no such user)/,
    'Check the user and the password, in the address, $PGPASSWORD or ~/.pgpass.',
  ],
  [/^3D000 /, 'Create it with `createdb`; shiftledger makes its own tables.'],
  [/^08P01 no such database/, 'Add it to the pooler’s [databases].'],
  [/^08P01 unsupported startup parameter/, 'The pooler cannot pass that on. Take it out of the address or $PGOPTIONS.'],
  [
    /^42501 /,
    'The first writer needs CREATE on the database; others need USAGE, SELECT and INSERT in the schema shiftledger.',
  ],
  [/^25006 /, 'Name the primary server, not a standby.'],
  [/^53100 /, 'Free some space on the server.'],
  [/^ERR_TLS_CERT_ALTNAME_INVALID /, 'Name the host as its certificate does.'],
  [
    /^(\w*SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER))/,
    'This host does not trust its certificate. Name the authority’s with &sslrootcert=FILE.',
  ],
  [/does not support SSL/, 'Turn TLS on in the server, or take sslmode out of the address.'],
]

const mendOf = (error: unknown): string | undefined =>
  mends.find(([refusal]) => refusal.test(`${codeOf(error)} ${messageOf(error)}`))?.[1]

/** Whether trying again may help. The statement that met such an error may have taken effect. */
export function isTransient(error: unknown): boolean {
  if (error instanceof Failure || isFromFile(error) || mendOf(error)) return false
  if (isFromServer(error)) return transientStates.test(codeOf(error))
  return networkCodes.test(codeOf(error)) || driverMessages.test(messageOf(error))
}

export function explain(error: unknown, database: string): Failure {
  if (error instanceof Failure) return error
  // A refusal on each of a name's addresses comes as one error with no message.
  const cause = messageOf(error) || codeOf(error)
  if (isFromFile(error)) {
    const mend = 'Correct sslrootcert, sslcert or sslkey in the address, and give its whole path.'
    return new Failure('invalid-address', `${database}: a file for TLS cannot be read (${cause}). ${mend}`)
  }
  if (isTransient(error)) {
    const mend = 'Check that the server is running and that this host can reach it.'
    return new Failure('store-unreachable', `${database}: PostgreSQL does not answer (${cause}). ${mend}`)
  }
  const mend = mendOf(error) ?? 'Check the address and the server’s log.'
  const what = isFromServer(error) ? 'PostgreSQL refused' : 'the connection failed'
  return new Failure('store-refused', `${database}: ${what} (${cause}). ${mend}`)
}
