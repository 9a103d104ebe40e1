import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { findMindRoot, requireMindRoot } from '../../adapters/mind/root.js'
import { type Briefing, type BriefingRequest, claimBriefing } from '../../commands/attention/briefing.js'
import { attentionOf } from '../../commands/attention/desk.js'
import { registryOf } from '../../commands/registry.js'
import type { World } from '../../commands/world.js'
import { blockOf } from '../../projections/attention/block.js'
import type { Signal } from '../../projections/attention/signal.js'
import { mindOf } from '../../projections/home/registry.js'
import type { Call } from '../command.js'
import { pathOption } from '../options.js'

interface Round {
  /** Empty when nothing is to be shown. */
  text: string
  json: { shown: boolean; signals: (Omit<Signal, 'mark' | 'once'> & { mind: string })[] }
  /** Of the Minds that could not be briefed. */
  errors: unknown[]
}

/** The Mind that is named or that the working folder is in. From a code repo, or from nowhere, every Mind of the home. */
async function mindsToBrief(world: World, named: unknown): Promise<string[]> {
  if (typeof named === 'string') return [await requireMindRoot(named)]
  const around = await findMindRoot('.')
  const { minds } = await registryOf(world).state()
  const known = new Set([...minds.keys(), ...(await attentionOf(world).state()).desks.keys()])
  const marks = ['shiftledger.yaml', 'batches', 'draft', 'automations']
  const isMind = around && (known.has(around) || marks.some((name) => existsSync(join(around, name))))
  return isMind ? [around] : [...known].filter((root) => existsSync(root))
}

/** An editor may open anyone's repo, so a hook runs the configured commands only of a Mind that the person chose. */
async function requestsFor(
  world: World,
  roots: string[],
  options: Call['options'],
  byHook: boolean,
): Promise<BriefingRequest[]> {
  const registry = await registryOf(world).state()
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
export async function briefRound(world: World, options: Call['options'], byHook: boolean): Promise<Round> {
  const roots = await mindsToBrief(world, options.mind)
  const requests = await requestsFor(world, roots, options, byHook)
  const results = await Promise.allSettled(requests.map((request) => claimBriefing(world, request)))
  const briefings = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
  const errors = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []))
  return roundOf(briefings, errors, options.full === true)
}
