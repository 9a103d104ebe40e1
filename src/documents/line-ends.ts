// A file is read the same however it was saved, and an edit keeps it as it was saved.

const lineEnd = /\r\n|\r|\n/

/** The byte order mark that the text starts with, or nothing. */
export function bomOf(text: string): string {
  return text.startsWith('\ufeff') ? '\ufeff' : ''
}

export function newlineOf(text: string): string {
  return text.match(lineEnd)?.[0] ?? '\n'
}

/** Without their ends, and without a byte order mark. */
export function plainLinesOf(text: string): string[] {
  return text.slice(bomOf(text).length).split(lineEnd)
}

/** Joined, they are the text again. */
export function wholeLinesOf(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/)
}
