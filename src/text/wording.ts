/** With commas between the thousands. `toLocaleString` first loads a locale, which takes longer than a tick's own work. */
export function grouped(count: number): string {
  return Number.isInteger(count) ? `${count}`.replace(/\B(?=(\d{3})+$)/g, ',') : count.toLocaleString('en-US')
}

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** To the cent. What is less, and not nothing, keeps its first digits. */
export function dollars(usd: number): string {
  const [whole, cents] = usd.toFixed(2).split('.')
  return usd > 0 && usd < 0.01 ? `$${Number(usd.toPrecision(2))}` : `$${grouped(Number(whole))}.${cents}`
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString()
}

/** An ISO time to the minute, as a brief writes it. */
export function shortTime(iso: string): string {
  return `${iso.slice(0, 16)}Z`
}

/** The parts that are there, as one line. */
export function clauses(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('; ')
}

export function capital(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1)
}

export function shortCommit(commit: string): string {
  return /^[0-9a-f]{40,}$/.test(commit) ? commit.slice(0, 8) : commit
}
