import { join } from 'node:path'
import type { MindCommit, MindTree, MindWrite } from '../../adapters/ports/mind.js'
import { withDigest } from '../../documents/brief/digest-section.js'
import type { Config } from '../../documents/config.js'
import { withHeader } from '../../documents/task/edit.js'
import { parseTask } from '../../documents/task.js'
import { renderProposedDraft } from '../../documents/templates/proposal.js'
import type { Head } from '../../events/values.js'
import type { DataOf } from '../../events/vocabulary.js'
import { causeOf, Failure } from '../../failure.js'
import { digestPageOf } from '../../projections/digest/page.js'
import { type Contents, foundContents, planCommit } from '../../projections/mind/commit.js'
import { besideLedger } from '../../projections/mind/view.js'
import type { Shift } from '../../projections/shift/state.js'
import { newOverwrites } from '../../rules/shift/autonomy.js'
import { isRetryDue } from '../../rules/shift/retry.js'
import { actorOf } from '../ports.js'
import type { ShiftContext } from '../shift/context.js'

export interface Committed {
  outcome: 'committed' | 'unchanged' | 'failed'
  commit?: string
  branch?: string
  advice?: string | null
  reason?: string
}

const formats = { parseTask, renderProposedDraft, withDigest, withHeader }

/** A head is recorded once, and never after a later one. */
async function recordCommit({ ports, journal }: ShiftContext, data: DataOf<'mind.committed'>): Promise<void> {
  await journal.transact(actorOf(ports, 'orchestrator'), ({ committed }) =>
    data.head.seq > (committed?.head.seq ?? 0) ? [{ type: 'mind.committed', data }] : [],
  )
}

/** A repeat is recorded only once a retry was due, so that the back-off counts tries and not callers. */
async function recordFailure({ ports, journal }: ShiftContext, data: DataOf<'mind.failed'>): Promise<Committed> {
  const { reason, commit } = data
  await journal.transact(actorOf(ports, 'orchestrator'), ({ commitFailure }, now) =>
    commitFailure?.reason === ports.mask(reason) && !isRetryDue(commitFailure, now)
      ? []
      : [{ type: 'mind.failed', data }],
  )
  return { outcome: 'failed', reason, ...(commit === null ? {} : { commit }) }
}

async function recordOverwrites({ ports, journal }: ShiftContext, tree: MindTree): Promise<void> {
  const edits = await tree.workerEdits()
  await journal.transact(actorOf(ports, 'orchestrator'), (shift) => newOverwrites(shift, edits))
}

async function refuseOtherHistory(
  { journal: { log } }: ShiftContext,
  cursor: Head & { commit: string },
): Promise<void> {
  for await (const event of log.read({ after: cursor.seq - 1 })) {
    if (event.hash === cursor.hash) return
    break
  }
  throw new Failure(
    'ledger-diverged',
    `${log.name} lacks event ${cursor.seq} as the Mind's commit ${cursor.commit} holds it, so it was shortened or ` +
      'rewritten. Nothing was committed. Restore it from the copy in that commit, under batches/ledgers/.',
  )
}

/** The tip's cursor, once the ledger is known to contain it and to say that it was committed. */
async function settleCursor(context: ShiftContext, tree: MindTree): Promise<number> {
  const cursor = await tree.cursor(context.claim.slot)
  if (!cursor) return 0
  await refuseOtherHistory(context, cursor)
  const { commit, ...head } = cursor
  if (head.seq > ((await context.journal.state()).committed?.head.seq ?? 0)) {
    const shift = await context.journal.copy((whole) => whole)
    const found = foundContents(await planCommit(shift, tree, head.seq, formats), tree, shift)
    await recordCommit(context, { ...found, head, commit, branch: tree.branch, advice: null })
  }
  return head.seq
}

/** The digest as a page, which is also left in the home. */
async function writePage({ ports: { home } }: ShiftContext, shift: Shift): Promise<string> {
  const figures = new Map<string, Uint8Array>()
  for (const { id, proof } of shift.tasks.values()) {
    const bytes = proof?.figure && (await home.session(shift.slot, 'leases', proof.lease).figure(proof.figure))
    if (bytes) figures.set(id, bytes)
  }
  const page = digestPageOf(shift, figures)
  await home.write(join(shift.slot, 'digest.html'), page)
  return page
}

/** The state is read after the fetch, so its head is never behind the tip's, whoever else is writing. */
async function draftOn(
  context: ShiftContext,
  tree: MindTree,
): Promise<(MindCommit & { contents: Contents }) | undefined> {
  await recordOverwrites(context, tree)
  const cursor = await settleCursor(context, tree)
  const shift = await context.journal.copy((whole) => whole)
  const plan = await planCommit(shift, tree, cursor, formats)
  if (!plan.due) return undefined
  const copy = { path: besideLedger(shift.slot, 'jsonl'), text: await context.journal.log.text(shift.head.seq) }
  const edits = [...plan.edits, copy]
  if (shift.brief.packet)
    edits.push({ path: besideLedger(shift.slot, 'html'), text: await writePage(context, plan.after) })
  return { message: plan.message, edits, contents: plan.contents }
}

async function write(context: ShiftContext, config: Config): Promise<MindWrite> {
  let contents: Contents | undefined
  const written = await context.mind.write(config, async (tree) => {
    const draft = await draftOn(context, tree)
    contents = draft?.contents
    return draft
  })
  if (written.outcome === 'committed' && contents) {
    const { commit, branch, advice } = written
    await recordCommit(context, { ...contents, commit, branch, advice })
  }
  return written
}

/** Brings the Mind up to a shift's ledger. Trouble with git is an outcome, and is recorded. */
export async function commitShift(context: ShiftContext, config: Config): Promise<Committed> {
  if ((await context.journal.state()).openedAt === null) return { outcome: 'unchanged' }
  try {
    const written = await write(context, config)
    if (written.outcome !== 'rejected') return written
    const { outcome: _rejected, ...failure } = written
    return await recordFailure(context, failure)
  } catch (error) {
    if (!(error instanceof Failure)) throw error
    if (error.code === 'ledger-diverged') context.ports.warn(error.message)
    return recordFailure(context, { ...causeOf(error), commit: null })
  }
}
