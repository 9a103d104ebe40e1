import { actorOf } from '../../commands/ports.js'
import { withHeader } from '../../documents/task/edit.js'
import { renderProposedDraft } from '../../documents/templates/proposal.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import { type Idea, ideaOf, proposalOf } from '../projections/candidate.js'
import { neighboursAmong } from '../projections/recall-search.js'
import { type Item, inboxOf, itemsIn, kindOf, subjectOf, voicesOf } from '../projections/state.js'
import { ask, empty, type Outcome, outcomeOf, ran, type Step } from './chain.js'
import { attentionOf, candidateFile, inboxNow, type MindContext } from './context.js'
import { existingWork } from './duplicates.js'

/** Writes an item's whole draft. Whatever the pitch says, its work is for a person to judge. */
export async function drafterFor({ ports, mind }: MindContext): Promise<(item: Item, idea: Idea) => Idea> {
  const neighboursOf = neighboursAmong((await existingWork(ports, mind)).filter(({ kind }) => kind === 'task'))
  return (item, idea) => {
    const text = proposalOf(item, idea, neighboursOf({ title: subjectOf(item.evidence), text: '' }))
    const draft = renderProposedDraft({ title: idea.title, text, consequence: 'judge' }, '')
    const repos =
      [...new Set(item.evidence.flatMap((it) => it.repos))].join(', ') ||
      (kindOf(item.evidence) === 'skill' ? 'none' : '')
    return { title: idea.title, text: repos === '' ? draft : withHeader(draft, 'Repos', repos) }
  }
}

async function askForIdea(mindContext: MindContext, command: string[], { id, text, evidence }: Item): Promise<Idea> {
  const [first = '', ...rest] = (await ask(mindContext, command, { id, text, evidence })).trim().split('\n')
  const idea = { title: clip(oneLine(first.replace(/^#+/, '')), 200), text: rest.join('\n').trim() }
  if (idea.title === '') throw new Failure('step-failed', `${command[0]} printed no title for item ${id}`)
  if (idea.text.length <= limits.outboxLineBytes) return idea
  throw new Failure('step-failed', `${command[0]} printed over ${limits.outboxLineBytes} characters for item ${id}`)
}

async function stage({ ports, mind }: MindContext, item: number, draft: Idea): Promise<boolean> {
  const [staged] = await attentionOf(ports).transact(actorOf(ports, 'dispatcher'), (attention) =>
    inboxOf(attention, mind.root).items.get(item)?.stage === 'watchlist'
      ? [{ type: 'item.staged', data: { mind: mind.root, item, draft } }]
      : [],
  )
  if (staged) await ports.home.write(candidateFile(ports, item), draft.text)
  return staged !== undefined
}

/** What has come up most often goes first. */
async function adapt(mindContext: MindContext, dryRun: boolean): Promise<Outcome> {
  const { command, candidates } = mindContext.settings.adapt
  const chosen = itemsIn(await inboxNow(mindContext.ports, mindContext.mind), 'watchlist')
    .sort((a, b) => voicesOf(b.evidence) - voicesOf(a.evidence))
    .slice(0, candidates)
  if (chosen.length === 0) return empty('nothing to stage')
  if (dryRun) return ran(`would stage ${plural(chosen.length, 'candidate')}`)
  const draftOf = await drafterFor(mindContext)
  const troubles: string[] = []
  let staged = 0
  for (const item of chosen) {
    try {
      const idea = command ? await askForIdea(mindContext, command, item) : ideaOf(item)
      if (await stage(mindContext, item.id, draftOf(item, idea))) staged++
    } catch (error) {
      troubles.push(messageOf(error))
    }
  }
  return outcomeOf(`${plural(staged, 'candidate')} staged`, troubles)
}

export function adaptStep(mindContext: MindContext): Step {
  return { name: 'adapt', enabled: mindContext.settings.adapt.enabled, run: (dryRun) => adapt(mindContext, dryRun) }
}
