/** An error that a person can mend. Its message is the whole story, so it is shown without a stack trace. */
export class Failure extends Error {
  override readonly name = 'Failure'
  /** A stable name for programs, in kebab-case. */
  readonly code: string
  /** Further fields of the `--json` output. */
  readonly details: Record<string, unknown>

  constructor(code: string, message: string, details: Record<string, unknown> = {}) {
    super(message)
    this.code = code
    this.details = details
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

export function unwritable(path: string, error: unknown): Failure {
  return new Failure('unwritable', `${path} cannot be written (${messageOf(error)}). Check its folder's permissions.`)
}

/** Whether a `Failure`, or an error of the system, has one of these codes. */
export function hasCode(error: unknown, ...codes: string[]): error is Error {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code))
}

/** An error as JSON, the same from a command and over HTTP. */
export function problemOf(error: unknown): { ok: false; code: string; error: string } {
  const { code, details } = error instanceof Failure ? error : { code: 'unexpected', details: {} }
  return { ...details, ok: false, code, error: messageOf(error) }
}

/** An error as an event records it. The rules tell by `code` whether it may pass. */
export function causeOf(error: unknown): { reason: string; code?: string } {
  return { reason: messageOf(error), ...(error instanceof Failure && { code: error.code }) }
}
