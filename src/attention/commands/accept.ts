import type { MindTree } from '../../adapters/ports/mind.js'
import { withHeader } from '../../documents/task/edit.js'
import { parseTask } from '../../documents/task.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { freePath } from '../../projections/mind/drafts.js'
import { filesByTask } from '../../projections/mind/view.js'
import { slugOf } from '../../text/names.js'
import type { PrivateOutput } from '../events.js'
import { type Idea, ideaOf } from '../projections/candidate.js'
import { type Item, subjectOf } from '../projections/state.js'
import { drafterFor } from './adapt.js'
import { candidateFile, inboxNow, type MindContext, privateOutputsBehind } from './context.js'
import { type Duplicate, warnOfDuplicates } from './duplicates.js'
import { amendInbox, itemOn } from './inbox.js'

interface Accepted {
  id: number
  /** False when the Mind had it already. */
  changed: boolean
  path: string
  /** What is left for the person to do before their checkout has it. */
  advice: string | null
  duplicates: Duplicate[]
}

function privateFailure(id: number, outputs: PrivateOutput[]): Failure {
  const lines = [
    `Item ${id} derives from private output, and accepting it would publish that to the Mind:`,
    ...outputs.map(({ automation, file }) => `  ${file}, of the automation ${automation}`),
    `Read it with \`shiftledger inbox show ${id}\`. To publish it all the same, add --ack-private-derivation.`,
  ]
  return new Failure('private-derivation', lines.join('\n'), { outputs })
}

/** An item's draft: as the person left its file, else as it was staged, else as it would be. */
export async function draftOf(mindContext: MindContext, item: Item): Promise<Idea> {
  if (!item.draft) return (await drafterFor(mindContext))(item, ideaOf(item))
  const file = candidateFile(mindContext.ports, item.id)
  const edited = await mindContext.mind.read(file)
  return edited?.trim() ? { title: parseTask(file, edited).title, text: edited } : item.draft
}

async function findFiled(tree: MindTree, origin: string): Promise<string | undefined> {
  for (const path of tree.paths.filter((each) => each.startsWith('draft/proposed/'))) {
    if ((await tree.read(path))?.includes(origin)) return path
  }
  return undefined
}

/** Its `Origin` tells a draft whose filing a crash left unrecorded, so that it is filed once. */
async function fileDraft(
  { ports, mind }: MindContext,
  id: number,
  draft: Idea,
): Promise<Pick<Accepted, 'path' | 'advice'>> {
  const origin = `item ${id} of the inbox on ${ports.host}.`
  const text = withHeader(withHeader(draft.text, 'Status', 'proposed'), 'Origin', origin)
  let path = ''
  const written = await mind.write(await mind.config(), async (tree) => {
    const filed = await findFiled(tree, origin)
    const ids = [...filesByTask([...tree.paths, ...tree.unpublished]).keys()]
    path = filed ?? freePath(slugOf(draft.title), new Set(ids.map((each) => each.toLowerCase())))
    return filed ? undefined : { message: `Propose item ${id} of the inbox as a draft`, edits: [{ path, text }] }
  })
  if (written.outcome !== 'rejected') return { path, advice: written.advice }
  const again = `\`shiftledger inbox accept ${id}\` tries again.`
  throw new Failure('mind-rejected', `The Mind was not written: ${written.reason} ${again}`)
}

/** Makes an item, at any stage, a proposed draft in the Mind. It still runs only once it is approved. */
export async function acceptItem(mindContext: MindContext, id: number, ackPrivate: boolean): Promise<Accepted> {
  const { ports, mind } = mindContext
  const item = itemOn(await inboxNow(ports, mind), id)
  if (item.path) return { id, changed: false, path: item.path, advice: null, duplicates: [] }
  const acknowledged = await privateOutputsBehind(ports, mind, item.evidence)
  if (acknowledged.length > 0 && !ackPrivate) throw privateFailure(id, acknowledged)
  const draft = await draftOf(mindContext, item)
  const data = { mind: mind.root, item: id }
  await amendInbox(ports, mind, (inboxState): NewEvent[] =>
    itemOn(inboxState, id).stage === 'accepted'
      ? []
      : [
          { type: 'item.staged', data: { ...data, draft } },
          { type: 'item.accepted', data: { ...data, acknowledged } },
        ],
  )
  const { path, advice } = await fileDraft(mindContext, id, draft)
  await amendInbox(ports, mind, ({ items }) =>
    items.get(id)?.path ? [] : [{ type: 'item.filed', data: { ...data, path } }],
  )
  const duplicates = await warnOfDuplicates(ports, mind, { title: subjectOf(item.evidence), text: '', path })
  return { id, changed: true, path, advice, duplicates }
}
