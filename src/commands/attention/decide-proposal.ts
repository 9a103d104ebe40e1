import type { Mind, MindCommit, MindTree } from '../../adapters/ports/mind.js'
import { withHeader } from '../../documents/task/edit.js'
import { parseTask } from '../../documents/task.js'
import { renderProposedDraft } from '../../documents/templates/proposal.js'
import { Failure } from '../../failure.js'
import { decided } from '../../projections/mind/drafts.js'
import { filesByTask, obstacleAt } from '../../projections/mind/view.js'
import { plural } from '../../projections/text.js'
import type { Outcome } from '../review/request.js'
import type { World } from '../world.js'
import { amendDesk } from './inbox.js'

const format = { parseTask, renderProposedDraft, withHeader }

/** A draft that is gone from the Mind can still be rejected, which ends the reminders of it. */
async function editsFor(tree: MindTree, name: string, approved: boolean): Promise<MindCommit['edits']> {
  const refuse = (reason: string): Failure =>
    new Failure('draft-unwritable', `Cannot ${approved ? 'approve' : 'reject'} ${name}: ${reason}.`)
  const [path] = filesByTask([...tree.paths, ...tree.unpublished]).get(name) ?? []
  if (path === undefined && approved) throw refuse('the Mind no longer has it')
  if (path === undefined) return []
  const obstacle = obstacleAt(tree, path)
  if (obstacle) throw refuse(obstacle)
  const text = (await tree.read(path)) ?? ''
  const edited = decided(format, { approved }, { path, text })
  return edited === text ? [] : [{ path, text: edited }]
}

/** Writes the verdict into the drafts, with one commit. It is recorded afterwards, so a repeat finishes a crashed one. */
export async function decideProposals(world: World, mind: Mind, names: string[], approved: boolean): Promise<Outcome> {
  const written = await mind.write(await mind.config(), async (tree) => {
    const edits = (await Promise.all(names.map((name) => editsFor(tree, name, approved)))).flat()
    const message = `${approved ? 'Approve' : 'Reject'} ${plural(edits.length, 'draft')}`
    return edits.length > 0 ? { message, edits } : undefined
  })
  if (written.outcome === 'rejected') throw new Failure('mind-rejected', `The Mind was not written: ${written.reason}`)
  await amendDesk(world, mind, ({ verdicts }) =>
    names
      .filter((draft) => verdicts.get(draft) !== approved)
      .map((draft) => ({ type: 'proposal.decided', data: { mind: mind.root, draft, approved } })),
  )
  const lines = [`${approved ? 'Approved' : 'Rejected'} ${names.join(', ')}.`, written.advice]
  return { changed: written.outcome === 'committed', message: lines.filter(Boolean).join('\n') }
}
