// Enough of the shell's grammar to tell a command from a mention of one. It expands nothing.

interface Scan {
  text: string
  at: number
  commands: string[][]
}

function take(scan: Scan, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = scan.at
  const found = pattern.exec(scan.text)
  if (found !== null) scan.at = pattern.lastIndex
  return found
}

/** An escape or a command substitution, which mean the same in and out of double quotes. */
function readSpecial(scan: Scan): string | undefined {
  const escaped = take(scan, /\\(?:\n|(.?))/sy)
  if (escaped) return escaped[1] ?? ''
  const backticked = take(scan, /`([^`]*)`?/y)
  if (backticked) readList({ text: backticked[1] ?? '', at: 0, commands: scan.commands })
  else if (take(scan, /\$\(/y)) readList(scan)
  else return undefined
  return ''
}

function readDoubleQuoted(scan: Scan): string {
  let text = ''
  while (!take(scan, /"|$/y)) text += readSpecial(scan) ?? take(scan, /[^"\\`$]+|\$/y)?.[0]
  return text
}

function readWordPart(scan: Scan): string | undefined {
  if (take(scan, /"/y)) return readDoubleQuoted(scan)
  return readSpecial(scan) ?? take(scan, /\$?'([^']*)'?/y)?.[1] ?? take(scan, /[^\s;&|()<>'"\\`$]+|\$/y)?.[0]
}

function readWord(scan: Scan): string {
  let word = ''
  for (let part = readWordPart(scan); part !== undefined; part = readWordPart(scan)) word += part
  return word
}

function readHereDocument(scan: Scan, delimiter: string): string {
  let body = ''
  while (scan.at < scan.text.length) {
    const line = take(scan, /[^\n]*\n?/y)?.[0] ?? ''
    if (line.trim() === delimiter) break
    body += line
  }
  return body
}

/** Reads commands up to an unmatched `)` or the end. */
function readList(scan: Scan): void {
  let words: string[] = []
  const hereDocuments: { delimiter: string; words: string[] }[] = []
  while (!take(scan, /\)|$/y)) {
    if (take(scan, /(?:[^\S\n]|\\\n)+|#[^\n]*|<<</y)) continue
    if (take(scan, /<<-?[ \t]*/y)) hereDocuments.push({ delimiter: readWord(scan), words })
    else if (take(scan, /[\d&]?[<>][>&|]?[ \t]*/y)) readWord(scan)
    else {
      const separator = take(scan, /[;&|\n(]/y)?.[0]
      if (separator === undefined) words.push(readWord(scan))
      else {
        scan.commands.push(words)
        words = []
      }
      if (separator === '(') readList(scan)
      if (separator !== '\n') continue
      for (const here of hereDocuments.splice(0)) here.words.push(readHereDocument(scan, here.delimiter))
    }
  }
  scan.commands.push(words)
}

/** The words of every simple command in a script. A here-document is its command's last word. */
export function simpleCommands(script: string): string[][] {
  const scan: Scan = { text: script, at: 0, commands: [] }
  // A `case` pattern ends in a `)` that nothing opened.
  while (scan.at < script.length) readList(scan)
  return scan.commands.filter((words) => words.length > 0)
}
