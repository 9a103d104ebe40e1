/** One argument of a shell command. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

export function commandLine(...words: string[]): string {
  return ['shiftledger', ...words.map(shellWord)].join(' ')
}

export function automationCommand(verb: string, slug: string): string {
  return commandLine('automation', verb, slug)
}
