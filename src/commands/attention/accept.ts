import type { MindTree } from '../../adapters/ports/mind.js'
import { withHeader } from '../../documents/task/edit.js'
import { parseTask } from '../../documents/task.js'
import type { PrivateOutput } from '../../events/home/attention.js'
import type { NewEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { type Pitch, pitchOf } from '../../projections/attention/candidate.js'
import { type Item, subjectOf } from '../../projections/attention/state.js'
import { freePath } from '../../projections/mind/drafts.js'
import { filesByTask } from '../../projections/mind/view.js'
import { slugOf } from '../../projections/text.js'
import { type Duplicate, warnOfDuplicates } from '../recall/duplicates.js'
import { drafterFor } from './adapt.js'
import { candidateFile, deskNow, type Scene } from './desk.js'
import { amendDesk, itemOn } from './inbox.js'
import { privateOutputsBehind } from './privacy.js'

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
export async function draftOf(scene: Scene, item: Item): Promise<Pitch> {
  if (!item.draft) return (await drafterFor(scene))(item, pitchOf(item))
  const file = candidateFile(scene.world, item.id)
  const edited = await scene.mind.read(file)
  return edited?.trim() ? { title: parseTask(file, edited).title, text: edited } : item.draft
}

async function findFiled(tree: MindTree, origin: string): Promise<string | undefined> {
  for (const path of tree.paths.filter((each) => each.startsWith('draft/proposed/'))) {
    if ((await tree.read(path))?.includes(origin)) return path
  }
  return undefined
}

/** Its `Origin` tells a draft whose filing a crash left unrecorded, so that it is filed once. */
async function fileDraft({ world, mind }: Scene, id: number, draft: Pitch): Promise<Pick<Accepted, 'path' | 'advice'>> {
  const origin = `item ${id} of the inbox on ${world.host}.`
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
export async function acceptItem(scene: Scene, id: number, ackPrivate: boolean): Promise<Accepted> {
  const { world, mind } = scene
  const item = itemOn(await deskNow(world, mind), id)
  if (item.path) return { id, changed: false, path: item.path, advice: null, duplicates: [] }
  const acknowledged = await privateOutputsBehind(world, mind, item.evidence)
  if (acknowledged.length > 0 && !ackPrivate) throw privateFailure(id, acknowledged)
  const draft = await draftOf(scene, item)
  const data = { mind: mind.root, item: id }
  await amendDesk(world, mind, (desk): NewEvent[] =>
    itemOn(desk, id).stage === 'accepted'
      ? []
      : [
          { type: 'item.staged', data: { ...data, draft } },
          { type: 'item.accepted', data: { ...data, acknowledged } },
        ],
  )
  const { path, advice } = await fileDraft(scene, id, draft)
  await amendDesk(world, mind, ({ items }) =>
    items.get(id)?.path ? [] : [{ type: 'item.filed', data: { ...data, path } }],
  )
  const duplicates = await warnOfDuplicates(world, mind, { title: subjectOf(item.evidence), text: '', path })
  return { id, changed: true, path, advice, duplicates }
}
