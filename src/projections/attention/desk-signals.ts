import { commandLine } from '../command-line.js'
import { plural } from '../text.js'
import { type Pile, quote, type Signal, type Waiting } from './signal.js'
import { byTopic, type Desk, type Item, itemsIn, openItems, type Stage, staleItems, voicesOf } from './state.js'

const counted = ({ id }: Item): Waiting => ({ key: `${id}`, text: '', command: null })
const list = (stage: string): string => commandLine('inbox', '--stage', stage)

function candidate({ id, draft, text, stage }: Item): Waiting {
  // One that is accepted and still here has yet to reach the Mind.
  const command = commandLine('inbox', stage === 'accepted' ? 'accept' : 'show', `${id}`)
  return { key: `${id}`, text: quote(draft?.title ?? text), command }
}

/** An idea that the person has set aside needs no nudge. */
function recurringIdeas(desk: Desk, times: number): Waiting[] {
  return byTopic(openItems(desk)).flatMap((items) => {
    const count = voicesOf(items.flatMap(({ evidence }) => evidence).filter(({ kind }) => kind === 'idea'))
    const lead = items.find(({ stage }) => stage !== 'inbox') ?? items[0]
    if (!lead || count < times || lead.stage === 'incubating') return []
    const text = `${quote(lead.text)}, ${plural(count, 'time')}`
    return { key: `${lead.topic} ${count}`, text, command: commandLine('inbox', 'accept', `${lead.id}`) }
  })
}

/** What chains have done since the last briefing, if they did anything. */
export function chainNews({ chains, shown }: Desk): Signal[] {
  return [...chains].flatMap(([chain, { ended }]) => {
    if (!ended || ended.seq < (shown?.seq ?? 0)) return []
    const told = ended.steps.filter(({ outcome }) => outcome === 'failed' || (outcome === 'ran' && chain === 'idle'))
    const said = told.map(({ step, outcome, detail }) => (outcome === 'ran' ? `${step}: ${detail}` : `${step} failed`))
    const command = commandLine(told.some(({ outcome }) => outcome === 'failed') ? 'doctor' : 'inbox')
    const headline = `${chain === 'idle' ? 'The idle chain' : `The phase ${chain}`} ran (${said.join('; ')})`
    return told.length > 0
      ? { name: chain, count: 1, mark: `${ended.seq}`, headline, command, items: [], once: true }
      : []
  })
}

export function deskPiles(desk: Desk, times: number, staleAfter: number, now: number): Pile[] {
  const inStage = (stage: Stage) => ({ things: itemsIn(desk, stage).map(counted), command: list(stage) })
  const unfiled = itemsIn(desk, 'staged', 'accepted').filter(({ path }) => path === null)
  return [
    { name: 'inbox', ...inStage('inbox') },
    { name: 'watchlist', ...inStage('watchlist') },
    { name: 'research', ...inStage('incubating') },
    { name: 'staged', things: unfiled.map(candidate), command: list('staged') },
    { name: 'stale', things: staleItems(desk, staleAfter, now).map(counted), command: commandLine('inbox', 'prune') },
    { name: 'promote', things: recurringIdeas(desk, times), command: null },
  ]
}
