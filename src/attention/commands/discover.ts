import { actorOf } from '../../commands/ports.js'
import { messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import { clauses, plural, shortCommit } from '../../text/wording.js'
import type { SkillFile } from '../adapters/port.js'
import { parseSkill } from '../documents/skill.js'
import type { Evidence } from '../events.js'
import { type Item, itemsIn } from '../projections/state.js'
import { type Discovery, recurringIn, unlisted, watch } from '../rules/discover.js'
import { ask, empty, linesIn, type Outcome, outcomeOf, ran, type Step } from './chain.js'
import { attentionOf, inboxNow, type MindContext, outputsBehind } from './context.js'

/** `source` is as it may be shown: an address can hold a password. */
function skillDiscovery(source: string, { path, text: file, commit }: SkillFile): Discovery {
  const { name, description } = parseSkill(path, file)
  const text = clip(`skill ${name}: ${description}`, limits.itemChars)
  const origin = oneLine(`${path} in ${source}${commit ? `, commit ${shortCommit(commit)}` : ''}`)
  const evidence: Evidence = { kind: 'skill', text, origin, voice: `skill ${source} ${path}`, repos: [], outputs: [] }
  return { text, members: [], evidence: [evidence] }
}

async function skillsIn({ ports, settings }: MindContext, troubles: string[]): Promise<Discovery[]> {
  const discoveries: Discovery[] = []
  for (const source of settings.discover.sources) {
    const shown = source.replace(/\/\/[^/]*@/, '//')
    try {
      for (const skill of await ports.attention.skills(source)) discoveries.push(skillDiscovery(shown, skill))
    } catch (error) {
      troubles.push(`${shown} could not be read: ${messageOf(error).replaceAll(source, shown)}`)
    }
  }
  return discoveries
}

/** The command saw the whole inbox, so whatever it says derives from every output behind that. */
async function suggestions(mindContext: MindContext, command: string[], inbox: Item[]): Promise<Discovery[]> {
  const items = inbox.map(({ id, text, evidence }) => ({ id, text, origin: evidence[0]?.origin }))
  const output = await ask(mindContext, command, { items, sources: mindContext.settings.discover.sources })
  const outputs = outputsBehind(inbox.flatMap(({ evidence }) => evidence))
  return [...new Set(linesIn(output))].map((line) => {
    const words = line.split(' ')
    const named = words.splice(words.findLastIndex((word) => !/^#\d+$/.test(word)) + 1)
    const text = clip(words.join(' ') || line, limits.itemChars)
    const from = { origin: 'your discover command', voice: `suggestion ${text}`, repos: [], outputs }
    const members = inbox.filter(({ id }) => named.includes(`#${id}`))
    return { text, members, evidence: [{ kind: 'suggestion', text, ...from }] }
  })
}

async function discover(mindContext: MindContext, dryRun: boolean): Promise<Outcome> {
  const { ports, mind, settings } = mindContext
  const { command, sources, recurrence } = settings.discover
  const inboxState = await inboxNow(ports, mind)
  const [inbox, recurring] = [itemsIn(inboxState, 'inbox'), recurringIn(inboxState, recurrence)]
  if (sources.length + (command ? inbox : recurring).length === 0)
    return empty('nothing recurs, and no source is listed')
  if (dryRun) {
    const builtIn = `would group ${plural(recurring.length, 'topic')} and read ${plural(sources.length, 'source')}`
    return ran(command ? `would run ${command[0]} on ${plural(inbox.length, 'item')}` : builtIn)
  }
  const troubles: string[] = []
  const found = command
    ? await suggestions(mindContext, command, inbox)
    : [...recurring, ...(await skillsIn(mindContext, troubles))]
  const fresh = unlisted(inboxState, found)
  if (fresh.length + troubles.length === 0) return empty('nothing new')
  const events = await attentionOf(ports).transact(actorOf(ports, 'dispatcher'), (attention) =>
    watch(attention, mind.root, fresh.slice(0, limits.itemsAtOnce)),
  )
  const joined = events.filter(({ type }) => type === 'item.joined').length
  const done = clauses(
    `${events.length - joined} new on the watchlist`,
    joined > 0 && `${joined} with more evidence`,
    fresh.length > limits.itemsAtOnce && `${fresh.length - limits.itemsAtOnce} left for next time`,
  )
  return outcomeOf(done, troubles)
}

export function discoverStep(mindContext: MindContext): Step {
  return {
    name: 'discover',
    enabled: mindContext.settings.discover.enabled,
    run: (dryRun) => discover(mindContext, dryRun),
  }
}
