export function localTime(iso: string): string {
  const parts = { weekday: 'short', hour: '2-digit', minute: '2-digit', timeZoneName: 'short' } as const
  return new Date(iso).toLocaleString('en-GB', { ...parts, day: 'numeric', month: 'short' })
}

/** Sentences are written for the ledger, in UTC. A person at a terminal reads them by their own clock. */
export function localTimes(sentence: string): string {
  return sentence.replace(/\b\d{4}-\d\d-\d\dT\d\d:\d\dZ/g, localTime)
}
