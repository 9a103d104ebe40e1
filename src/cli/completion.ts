// Each shell's script only hands over the words typed so far, so the catalog is the one source.
import type { CommandSpec } from './command.js'
import { commonOptions, wordsOf } from './help.js'

export const completionScripts = {
  bash: `_shiftledger() {
  local word
  COMPREPLY=()
  while IFS= read -r word; do
    COMPREPLY+=("$(printf %q "$word")")
  done < <(shiftledger complete -- "\${COMP_WORDS[@]:0:COMP_CWORD+1}" 2>/dev/null)
}
complete -o default -F _shiftledger shiftledger`,
  zsh: `#compdef shiftledger
_shiftledger() {
  local -a found
  found=(\${(f)"$(shiftledger complete -- "\${(@)words[1,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
compdef _shiftledger shiftledger`,
  fish: `function __shiftledger
  set -l typed (commandline -ct)
  shiftledger complete -- (commandline -opc) "$typed" 2>/dev/null
end
complete -c shiftledger -a '(__shiftledger)'`,
}

/** Where the values of an argument or a flag come from, by its name in the catalog. */
export type Lookups = Record<'tasks' | 'shifts', () => Promise<string[]>>

async function valuesFor(placeholder: string, lookups: Lookups): Promise<string[]> {
  const [name] = /[a-z]+/.exec(placeholder) ?? []
  if (name === 'task' || name === 'work' || placeholder === '<id,...>') return lookups.tasks()
  if (name === 'shift' || name === 'brief') return lookups.shifts()
  return name === 'shell' ? Object.keys(completionScripts) : []
}

async function candidates(catalog: CommandSpec[], before: string[], typed: string, lookups: Lookups) {
  const specs = catalog.filter(({ internal }) => !internal)
  const flagsOf = (options = {}) => Object.keys({ ...options, ...commonOptions }).map((flags) => flags.split(' '))
  const specAt = (words: string[]) =>
    specs
      .filter((spec) => wordsOf(spec).every((word, index) => words[index] === word))
      .sort((a, b) => wordsOf(b).length - wordsOf(a).length)[0]
  const operands: string[] = []
  let awaited: string | undefined
  for (const word of before) {
    if (awaited) awaited = undefined
    else if (!word.startsWith('-')) operands.push(word)
    else
      awaited = flagsOf(specAt(operands)?.options)
        .find((flags) => flags.includes(word))
        ?.find(isValue)
  }
  const spec = specAt(operands)
  if (awaited) {
    const earlierItems = typed.slice(0, typed.lastIndexOf(',') + 1)
    return (await valuesFor(awaited, lookups)).map((value) => earlierItems + value)
  }
  if (typed.startsWith('-')) return flagsOf(spec?.options).flatMap((flags) => flags.filter((it) => it.startsWith('--')))
  const verbs = specs
    .map(wordsOf)
    .filter((words) => operands.every((word, index) => words[index] === word))
    .flatMap((words) => words[operands.length] ?? [])
  const parts = spec?.usage.split(' ') ?? []
  const argument = parts[operands.length] ?? parts.find((part) => part.includes('...')) ?? ''
  return [...verbs, ...(await valuesFor(argument, lookups))]
}

const isValue = (part: string): boolean => part.startsWith('<')

/** What the last of these words, which follow `shiftledger`, could become. */
export async function completionsOf(catalog: CommandSpec[], words: string[], lookups: Lookups): Promise<string[]> {
  const typed = (words.at(-1) ?? '').replace(/^["']|\\(?=.)/g, '')
  const found = await candidates(catalog, words.slice(0, -1), typed, lookups)
  return [...new Set(found)].filter((word) => word.startsWith(typed) && !/\p{Cc}/u.test(word)).sort()
}
