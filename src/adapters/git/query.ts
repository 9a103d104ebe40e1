// What git says of objects that are named by their ids does not change, so a process asks only once.
import QuickLRU from 'quick-lru'
import { limits } from '../../limits.js'
import type { Ran } from '../run.js'
import { gitFailure, tryGit } from './run.js'

/** They expire all the same, as a person may deepen a shallow clone or prune it. */
const answers = new QuickLRU<string, Ran>({ maxSize: 200, maxAge: limits.gitAnswerMs })
const longestAnswer = 100_000

const objectId = /^[0-9a-f]{40,}(\.\.[0-9a-f]{40,}|\^|\^\{tree\})?$/

/**
 * Runs a command whose answer depends on nothing but these revisions. It is remembered if they are all ids, and if git
 * answered: exit 1 is its "no", or its "conflict".
 */
export async function tryQuery(cwd: string, args: string[], revisions: string[], input?: string): Promise<Ran> {
  const key = JSON.stringify([cwd, args, input])
  const known = answers.get(key)
  if (known) return known
  const ran = await tryGit(cwd, args, { input })
  // An object that is missing may yet be fetched.
  const isAnswer = ran.exitCode === 0 || (ran.exitCode === 1 && ran.stderr === '' && args[0] !== 'rev-parse')
  if (isAnswer && ran.stdout.length <= longestAnswer && revisions.every((it) => objectId.test(it)))
    answers.set(key, ran)
  return ran
}

/** Its standard output, less the final newline. */
export async function query(cwd: string, args: string[], revisions: string[], input?: string): Promise<string> {
  const { stdout, error } = await tryQuery(cwd, args, revisions, input)
  if (error !== undefined) throw gitFailure(cwd, args, error)
  return stdout.replace(/\n$/, '')
}
