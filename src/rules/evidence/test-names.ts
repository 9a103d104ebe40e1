import * as conventions from './conventions.js'
import { byConvention } from './globs.js'

const isSource = byConvention(conventions.sourceFolders)
const isNoTest = byConvention([...conventions.docs, ...conventions.productCode])

const wordsOf = (name: string): string[] =>
  name.split(/[._-]|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/).map((word) => word.toLowerCase())

/**
 * For the layouts that no convention lists. A test that is taken for code can be bent unseen, while code that is taken
 * for a test is only held, so this leans towards tests.
 */
export function isNamedLikeTest(path: string): boolean {
  if (isNoTest(path)) return false
  // A file that is only called `spec` is a specification.
  const names = path
    .replace(/(?:(?:^|\/)specs?)?\.[^./]*$/i, '')
    .split('/')
    .map(wordsOf)
  if (names.some((words) => /^(?:test|spec)s?$/.test(words.at(-1) ?? ''))) return true
  return !isSource(path) && names.flat().some((word) => /^tests?$/.test(word))
}
