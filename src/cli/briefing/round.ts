import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Quiet, quietFile, sightOf } from '../../adapters/home/quiet.js'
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
import { questionOf } from './question.js'

interface Round {
  /** Empty when nothing is to be shown. */
  text: string
  json: { shown: boolean; signals: (Omit<Signal, 'mark' | 'once'> & { mind: string })[] }
  /** Of the Minds that could not be briefed. */
  errors: unknown[]
}

/** The Mind that is named or that the working folder is in. From a code repo, or from nowhere, every Mind of the home. */
async function mindsToBrief(world: World, named: unknown, around: string | undefined): Promise<string[]> {
  if (typeof named === 'string') return [await requireMindRoot(named)]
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

/** One Mind's trouble keeps no other's briefing from the person. A round that showed nothing is kept for the next. */
export async function briefRound(given: World, options: Call['options'], byHook: boolean): Promise<Round> {
  let isSound = true
  const warn = (message: string): void => {
    isSound = false
    given.warn(message)
  }
  const world: World = Object.create(given, { warn: { value: warn } })
  const [home, from, around] = [world.home.path, world.clock.now(), await findMindRoot('.')]
  const requests = await requestsFor(world, await mindsToBrief(world, options.mind, around), options, byHook)
  const minds = [
    ...requests,
    ...(around && !options.mind && requests[0]?.root !== around ? [{ root: around, config: null }] : []),
  ]
  // Taken first, so that whatever changes during the round voids it.
  const sight = options.force || !existsSync(home) ? undefined : sightOf(home, minds)
  const results = await Promise.allSettled(requests.map((request) => claimBriefing(world, request)))
  const briefings = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
  const errors = results.flatMap((result) => (result.status === 'rejected' ? result.reason : []))
  const round = roundOf(briefings, errors, options.full === true)
  const until = Math.min(Number.MAX_SAFE_INTEGER, ...briefings.map(({ holdsUntil }) => holdsUntil))
  if (sight && isSound && errors.length === 0 && until > from) {
    const quiet: Quiet = { minds, sight, from, until, reply: round.json }
    // It only saves time, so a home that cannot be written is no error.
    await world.home.write(quietFile(questionOf(options, byHook)), JSON.stringify(quiet)).catch(() => undefined)
  }
  return round
}
