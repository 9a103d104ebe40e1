import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { findMindRoot, requireMindRoot } from '../../adapters/mind/root.js'
import type { Call, Handler } from '../../cli/command.js'
import { isInsideAgent } from '../../cli/dialogue.js'
import { pathOption } from '../../cli/options.js'
import type { Ports } from '../../commands/ports.js'
import { registryOf } from '../../commands/registry.js'
import { messageOf } from '../../failure.js'
import { mindOf } from '../../projections/home.js'
import { type Briefing, type BriefingRequest, claimBriefing } from '../commands/briefing.js'
import { attentionOf } from '../commands/context.js'
import { blockOf, type Signal } from '../projections/signal.js'

interface Round {
  /** Empty when nothing is to be shown. */
  text: string
  json: { shown: boolean; signals: (Omit<Signal, 'mark' | 'once'> & { mind: string })[] }
  /** Of the Minds that could not be briefed. */
  errors: unknown[]
}

/** The Mind that is named or that the working folder is in. From a code repo, or from nowhere, every Mind of the home. */
async function mindsToBrief(ports: Ports, named: unknown): Promise<string[]> {
  if (typeof named === 'string') return [await requireMindRoot(named)]
  const around = await findMindRoot('.')
  const { minds } = await registryOf(ports).state()
  const known = new Set([...minds.keys(), ...(await attentionOf(ports).state()).inboxStates.keys()])
  const marks = ['shiftledger.yaml', 'batches', 'draft', 'automations']
  const isMind = around && (known.has(around) || marks.some((name) => existsSync(join(around, name))))
  return isMind ? [around] : [...known].filter((root) => existsSync(root))
}

/** An editor may open anyone's repo, so a hook runs the configured commands only of a Mind that the person chose. */
async function requestsFor(
  ports: Ports,
  roots: string[],
  options: Call['options'],
  byHook: boolean,
): Promise<BriefingRequest[]> {
  const registry = await registryOf(ports).state()
  return roots.map((root) => ({
    root,
    config: pathOption({ options }, 'config') ?? mindOf(registry, root).config,
    force: options.force === true,
    trusted: !byHook || options.mind !== undefined || registry.minds.has(root),
  }))
}

function roundOf(briefings: Briefing[], errors: unknown[], full: boolean): Round {
  const text = briefings.flatMap(({ mind, shown, signals }) => (shown ? blockOf(mind, signals, full) : [])).join('\n\n')
  const signals = briefings.flatMap(({ mind, signals }) => signals.map(({ mark, once, ...it }) => ({ ...it, mind })))
  return { text, json: { shown: text !== '', signals }, errors }
}

/** One Mind's trouble keeps no other's briefing from the person. */
export async function briefRound(ports: Ports, options: Call['options'], byHook: boolean): Promise<Round> {
  const roots = await mindsToBrief(ports, options.mind)
  const requests = await requestsFor(ports, roots, options, byHook)
  const results = await Promise.allSettled(requests.map((request) => claimBriefing(ports, request)))
  const briefings = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
  const errors = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []))
  return roundOf(briefings, errors, options.full === true)
}

export const handler: Handler = async (call) => {
  if (isInsideAgent()) return { json: { shown: false, signals: [] }, text: '' }
  const ports = await call.ports()
  const { text, json, errors } = await briefRound(ports, call.options, false)
  if (!json.shown && errors.length > 0) throw errors[0]
  for (const error of errors) ports.warn(messageOf(error))
  return { json, text: text || (call.options.force ? 'Nothing is waiting.' : ''), exitCode: errors.length > 0 ? 1 : 0 }
}
