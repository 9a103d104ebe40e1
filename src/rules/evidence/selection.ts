// A worker gains by making the witness seem to need its new tests, so only words that select tests are believed.
import { simpleCommands } from '../tools/shell-script.js'
import { byGlobs } from './globs.js'
import {
  makes,
  neutralOptions,
  runsTests,
  selectingOptions,
  takesFilters,
  testRunners,
  wholeSuites,
} from './programs.js'
import { nameOf, resolve, type Tree } from './tree.js'
import { isOperand, valuesOf } from './words.js'

/** Some of one commit's tests. */
export interface Suite {
  tree: Tree
  paths: string[]
}

/** The part of a suite that these words name, as a file, a folder, a glob or a Python module. */
function named({ tree, paths }: Suite, folder: string, words: string[]): Suite {
  const globs = words.map((word) => resolve(folder, word.replace(/::.*|\/\.\.\.$/s, '')))
  return { tree, paths: paths.filter(byGlobs(globs.flatMap((glob) => [glob, `${glob.replaceAll('.', '/')}.py`]))) }
}

function mentions({ tree, paths }: Suite, name: RegExp): boolean {
  return paths.some((path) => name.test(path)) || paths.some((path) => name.test(tree.read(path) ?? ''))
}

const looksLikePath = (word: string): boolean => /[./]/.test(word)
const loosely = (text: string): string => text.replace(/[^\w\s]/g, '.')

/** The names in a selector such as `new_name and not slow`, `^TestNew$`, `CartTest#empty` or `adds two items`. */
function namesIn(selector: string): RegExp[] {
  const names = selector.replace(/\bnot\s+\w+/g, '').split(/\s(?:and|or)\b|[^\p{L}\p{N}\s_'-]+/u)
  return names.filter((name) => name.trim() !== '').map((name) => new RegExp(loosely(name.trim())))
}

/** The bare words by which a runner filters, as in `jest parser`, `npm test -- parser` and `cargo test parser`. */
function filtersOf(words: string[]): string[] {
  const start = words.findLastIndex((word) => takesFilters.test(nameOf(word)))
  const isBare = (word: string, index: number): boolean =>
    !word.startsWith('-') && !/^--?\w/.test(words[index - 1] ?? '')
  return start < 0 ? [] : words.filter((word, index) => index > start && word !== 'run' && isBare(word, index))
}

/** A runner and what follows it, and which of that are paths rather than verbs or the names of scripts. */
function runnerWords(words: string[]): { own: string[]; paths: string[] } {
  const start = words.findIndex((word) => runsTests.test(nameOf(word)) || testRunners.test(nameOf(word)))
  const own = start < 0 || makes.test(words[0] ?? '') ? [] : words.slice(start)
  return { own, paths: own.slice(1).filter(isOperand).filter(looksLikePath) }
}

function selectsNew(words: string[], folder: string, old: Suite, changed: Suite): boolean {
  const operands = words.filter((word) => !word.startsWith('-'))
  const has = (suite: Suite, word: string): boolean => named(suite, folder, [word]).paths.length > 0
  const { own, paths } = runnerWords(words)
  // Any other program is believed only about a file that it names in full, as in `sh tests/new.sh`.
  const inFull = operands.filter((word) => looksLikePath(word) && changed.paths.includes(resolve(folder, word)))
  if ([...paths, ...inFull].some((word) => has(changed, word) && !has(old, word))) return true

  const files = named(old, folder, operands)
  const isNew = (name: RegExp): boolean =>
    mentions(changed, name) && !mentions(files.paths.length > 0 ? files : old, name)
  if (words[0] === 'grep') return files.paths.length > 0 && namesIn(operands[1] ?? '').some(isNew)

  const ids = own.flatMap((word) => word.replace(/\[.*/s, '').split('::').slice(1))
  const names = [
    ...ids.map((id) => new RegExp(`\\b${loosely(id)}\\b`)),
    ...valuesOf(own, selectingOptions).flatMap(namesIn),
  ]
  const filters = filtersOf(own).filter((word) => !has(old, word))
  if (words[0] === 'cargo') return [...names, ...filters.flatMap(namesIn)].some(isNew)
  const inPath = ({ paths }: Suite, filter: string): boolean => paths.some((path) => path.includes(filter))
  return names.some(isNew) || filters.some((filter) => inPath(changed, filter) && !inPath(old, filter))
}

/** Whether a word of the witness selects a file or a name that the changed tests have, and the old ones lack. */
export function needsNewTests(witness: string, old: Suite, changed: Suite, start = ''): boolean {
  let folder = start
  for (const words of simpleCommands(witness)) {
    if (words[0] === 'cd') folder = resolve(folder, words[1] ?? '')
    else if (selectsNew(words, folder, old, changed)) return true
  }
  return false
}

/** Whether a witness is known to run every test of the repo, and to fail if one does. */
export function runsWholeSuite(witness: string): boolean {
  if (/[|;\n]|\bcd\s/.test(witness)) return false
  return witness.split('&&').some((command) => {
    const words = command.split(' ').filter((word) => word !== '' && !neutralOptions.test(word))
    return wholeSuites.some((suite) => suite.test(words.join(' ')))
  })
}
