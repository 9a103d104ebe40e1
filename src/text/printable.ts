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
