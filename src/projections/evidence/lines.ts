// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours and links are made of them
const ESCAPES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))/g

/** What npm, make and Cargo say of any command that fails. */
const WRAPPER_NOISE = [
  /^npm (?:error|ERR!) (?:code (?:\d+|ELIFECYCLE)$|(?:path|command|workspace|location|errno|Lifecycle) |A complete log)/,
  /^npm (?:notice|warn|WARN)\b/,
  /^g?make(?:\[\d+\])?: (?:\*\*\* \[.*\] Error \d+$|(?:Entering|Leaving) directory)/,
  /^error: (?:aborting due to|could not compile|test failed, to rerun)/,
]

/** A command's output as a terminal would have left it, without its blank lines and its wrappers' noise. */
export function linesOf(output: string): string[] {
  return output
    .split('\n')
    .map(shown)
    .filter((line) => line !== '' && !WRAPPER_NOISE.some((noise) => noise.test(line)))
}

function shown(line: string): string {
  const plain = line.replace(ESCAPES, '').trimEnd()
  return plain.slice(plain.lastIndexOf('\r') + 1).replace(/[^\P{Cc}\t]/gu, '')
}
