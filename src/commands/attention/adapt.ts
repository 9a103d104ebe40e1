import { withHeader } from '../../documents/task/edit.js'
import { renderProposedDraft } from '../../documents/templates/proposal.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { type Pitch, pitchOf, proposalOf } from '../../projections/attention/candidate.js'
import { deskOf, type Item, itemsIn, kindOf, subjectOf, voicesOf } from '../../projections/attention/state.js'
import { neighboursAmong } from '../../projections/recall/similar.js'
import { clip, oneLine, plural } from '../../projections/text.js'
import { existingWork } from '../recall/duplicates.js'
import { actorOf } from '../world.js'
import { attentionOf, candidateFile, deskNow, type Scene } from './desk.js'
import { ask, empty, type Outcome, outcomeOf, ran, type Step } from './step.js'

/** Writes an item's whole draft. Whatever the pitch says, its work is for a person to judge. */
export async function drafterFor({ world, mind }: Scene): Promise<(item: Item, pitch: Pitch) => Pitch> {
  const neighboursOf = neighboursAmong((await existingWork(world, mind)).filter(({ kind }) => kind === 'task'))
  return (item, pitch) => {
    const text = proposalOf(item, pitch, neighboursOf({ title: subjectOf(item.evidence), text: '' }))
    const draft = renderProposedDraft({ title: pitch.title, text, consequence: 'judge' }, '')
    const repos =
      [...new Set(item.evidence.flatMap((it) => it.repos))].join(', ') ||
      (kindOf(item.evidence) === 'skill' ? 'none' : '')
    return { title: pitch.title, text: repos === '' ? draft : withHeader(draft, 'Repos', repos) }
  }
}

async function askForPitch(scene: Scene, command: string[], { id, text, evidence }: Item): Promise<Pitch> {
  const [first = '', ...rest] = (await ask(scene, command, { id, text, evidence })).trim().split('\n')
  const pitch = { title: clip(oneLine(first.replace(/^#+/, '')), 200), text: rest.join('\n').trim() }
  if (pitch.title === '') throw new Failure('step-failed', `${command[0]} printed no title for item ${id}`)
  if (pitch.text.length <= limits.outboxLineBytes) return pitch
  throw new Failure('step-failed', `${command[0]} printed over ${limits.outboxLineBytes} characters for item ${id}`)
}

async function stage({ world, mind }: Scene, item: number, draft: Pitch): Promise<boolean> {
  const [staged] = await attentionOf(world).transact(actorOf(world, 'dispatcher'), (attention) =>
    deskOf(attention, mind.root).items.get(item)?.stage === 'watchlist'
      ? [{ type: 'item.staged', data: { mind: mind.root, item, draft } }]
      : [],
  )
  if (staged) await world.home.write(candidateFile(world, item), draft.text)
  return staged !== undefined
}

/** What has come up most often goes first. */
async function adapt(scene: Scene, dryRun: boolean): Promise<Outcome> {
  const { command, candidates } = scene.settings.adapt
  const chosen = itemsIn(await deskNow(scene.world, scene.mind), 'watchlist')
    .sort((a, b) => voicesOf(b.evidence) - voicesOf(a.evidence))
    .slice(0, candidates)
  if (chosen.length === 0) return empty('nothing to stage')
  if (dryRun) return ran(`would stage ${plural(chosen.length, 'candidate')}`)
  const draftOf = await drafterFor(scene)
  const troubles: string[] = []
  let staged = 0
  for (const item of chosen) {
    try {
      const pitch = command ? await askForPitch(scene, command, item) : pitchOf(item)
      if (await stage(scene, item.id, draftOf(item, pitch))) staged++
    } catch (error) {
      troubles.push(messageOf(error))
    }
  }
  return outcomeOf(`${plural(staged, 'candidate')} staged`, troubles)
}

export function adaptStep(scene: Scene): Step {
  return { name: 'adapt', enabled: scene.settings.adapt.enabled, run: (dryRun) => adapt(scene, dryRun) }
}
