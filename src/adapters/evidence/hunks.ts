import { declaresDependencies } from '../../rules/evidence/classify.js'
import { commandsOf } from '../../rules/evidence/controls.js'
import { canMatter, type Hunk, hunksOf, undoHunk } from '../../rules/evidence/hunks.js'
import { blobsIn, differingEntries, type Entry } from '../git/trees.js'
import { write } from '../git/write.js'
import { type CheckoutPlan, confirm, openCheckout, runOn } from './checkout.js'
import type { Outcome } from './command.js'
import { commitVariant, type Replacement } from './variant.js'

export interface HunksPlan extends CheckoutPlan {
  code: string[]
  /** For all the runs together. */
  limitMs: number
}

export interface HunksReport {
  total: number
  /** `lines` counts the lines that the hunk adds or, if none, removes. It is 0 where the change is not one of text. */
  unvouched: { path: string; line: number; lines: number }[]
  unreached: { path: string; line: number }[]
}

interface CodeFile {
  path: string
  old: Entry | undefined
  mode: string
  text: string
  hunks: Hunk[]
}

/** Whether the commands passed with a hunk undone. Null or absent is unknown. */
type Verdicts = Map<Hunk, boolean | null>

async function codeFiles({ cwd, from, head, code }: HunksPlan): Promise<CodeFile[]> {
  const [before, after] = await differingEntries(cwd, from, head)
  const blobs = blobsIn(cwd)
  const textsOf = (path: string) => [before, after].map((tree) => (tree.has(path) ? blobs.text(tree.get(path)) : ''))
  // Undoing a dependency costs a setup, so those come last.
  const paths = code.filter(canMatter).sort((a, b) => Number(declaresDependencies(a)) - Number(declaresDependencies(b)))
  for (const path of paths) textsOf(path)
  await blobs.fetch()
  return paths.map((path) => {
    const [oldText, text] = textsOf(path)
    const isText = oldText !== undefined && text !== undefined && oldText !== text && !/[\0\ufffd]/.test(oldText + text)
    const hunks = isText ? hunksOf(path, oldText, text) : [{ line: 1, added: 0, removed: [] }]
    return { path, old: before.get(path), mode: after.get(path)?.mode ?? '', text: text ?? '', hunks }
  })
}

function reportOf(files: CodeFile[], verdicts: Verdicts): HunksReport {
  const all = files.flatMap(({ path, hunks }) => hunks.map((hunk) => ({ path, ...hunk, passed: verdicts.get(hunk) })))
  return {
    total: all.length,
    unvouched: all
      .filter(({ passed }) => passed)
      .map(({ path, line, added, removed }) => ({ path, line, lines: added || removed.length })),
    unreached: all.filter(({ passed }) => typeof passed !== 'boolean').map(({ path, line }) => ({ path, line })),
  }
}

async function withoutHunk(cwd: string, { path, mode, text }: CodeFile, hunk: Hunk): Promise<Replacement> {
  const id = await write(cwd, ['hash-object', '-w', '--stdin'], { input: undoHunk(text, hunk) })
  return [path, { mode, id }]
}

/**
 * Undoes each hunk of code, whole files first, to see whether the witness or the check notices.
 * Yields the whole report before the first run and after each, so the latest is true whenever it is cut short.
 */
export async function* runHunks(plan: HunksPlan, cancel?: AbortSignal): AsyncGenerator<HunksReport> {
  const limit = AbortSignal.timeout(plan.limitMs)
  const signal = cancel ? AbortSignal.any([cancel, limit]) : limit
  // A combined signal holds its sources weakly, so they are asked directly.
  const isOver = (): boolean => limit.aborted || signal.aborted
  const commands = commandsOf(plan)
  const files = (await codeFiles(plan)).filter(({ hunks }) => hunks.length > 0)
  const verdicts: Verdicts = new Map()
  yield reportOf(files, verdicts)
  if (files.length === 0 || commands.length === 0 || isOver()) return

  const checkout = await openCheckout(plan, signal)
  const runWith = async (replacement: Replacement): Promise<Outcome> =>
    runOn(checkout, await commitVariant(plan.cwd, plan.head, [replacement]), commands)
  // Commands that fail here anyway would vouch for everything.
  if (!(await runOn(checkout, plan.head, commands)).passed) return
  const toSplit: CodeFile[] = []
  for (const file of files) {
    if (isOver()) return
    const outcome = await runWith([file.path, file.old])
    const { passed } = outcome.passed ? await confirm(checkout, commands, outcome) : outcome
    if (passed || file.hunks.length === 1) for (const hunk of file.hunks) verdicts.set(hunk, passed)
    else toSplit.push(file)
    yield reportOf(files, verdicts)
  }
  for (const file of toSplit)
    for (const hunk of file.hunks) {
      if (isOver()) return
      const { passed } = await runWith(await withoutHunk(plan.cwd, file, hunk))
      verdicts.set(hunk, passed)
      yield reportOf(files, verdicts)
    }
}
