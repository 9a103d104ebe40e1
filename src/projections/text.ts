/** Text as one line, with no control character that a terminal would obey. */
export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim()
}

/** Text with its lines and tabs, but no other control character and no change of writing direction. */
export function printable(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, '\ufffd')
}

/** Like `clipStart`, it never leaves half of a surrogate pair. */
export function clip(text: string, chars: number): string {
  return text.length <= chars ? text : `${text.slice(0, chars - 1).replace(/\p{Cs}$/u, '')}…`
}

export function clipStart(text: string, chars: number): string {
  return text.length <= chars ? text : `…${text.slice(1 - chars).replace(/^\p{Cs}/u, '')}`
}

/** With commas between the thousands. `toLocaleString` first loads a locale, which takes longer than a tick's own work. */
export function grouped(count: number): string {
  return Number.isInteger(count) ? `${count}`.replace(/\B(?=(\d{3})+$)/g, ',') : count.toLocaleString('en-US')
}

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`
}

/** One argument of a shell command. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

export function isoTime(ms: number): string {
  return new Date(ms).toISOString()
}

/** An ISO time to the minute, as a brief writes it. */
export function shortTime(iso: string): string {
  return `${iso.slice(0, 16)}Z`
}

/** A title as a file's stem. */
export function slugOf(title: string, otherwise = 'untitled'): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [otherwise]
  return [...words.join('_')].slice(0, 60).join('').replace(/_$/, '')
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

export function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)
}
