import { existsSync, statSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { findMindRoot } from '../../adapters/mind/root.js'
import { reachClaims, reachContext, reachContexts } from '../../commands/hosts/roster.js'
import { recordPath } from '../../commands/plan/read-brief.js'
import { registryOf } from '../../commands/registry.js'
import type { ShiftContext, ShiftRef } from '../../commands/shift/context.js'
import { upcomingShifts } from '../../commands/shift/upcoming.js'
import { Failure } from '../../failure.js'
import { type Claim, openClaimOf } from '../../projections/home.js'
import type { Shift } from '../../projections/shift/state.js'
import { planOf } from '../../projections/shift/task-status.js'
import { isAddress } from '../../store/postgres/address.js'
import { commandLine } from '../../text/shell.js'
import type { Call } from '../command.js'
import { ignoreOptions, pathOption, textOption } from '../options.js'
import { mindRef, mindRootOf } from './mind.js'

const briefEnding = /\.(md|markdown|txt)$/i

export function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false
}

export function isLedger(shift: string): boolean {
  return /\.jsonl$/i.test(shift) || isAddress(shift) || (isFile(shift) && !briefEnding.test(shift))
}

/** What a command's argument, or its `--shift`, calls the shift. */
export function shiftNamed(call: Call, argument?: string): string | undefined {
  const flag = textOption(call, 'shift')
  if (argument && flag && argument !== flag) throw new Failure('usage', 'Name the shift once, with or without --shift.')
  return argument ?? flag
}

async function unclaimedRef(call: Call, mind: string, slot: string, brief?: string): Promise<ShiftRef> {
  return { slot, ...(await mindRef(call, mind)), brief: brief ?? join(mind, recordPath(slot)) }
}

async function refToBrief(call: Call, path: string): Promise<ShiftRef> {
  const inMind = existsSync(path) ? path : resolve(await mindRootOf(call).catch(() => '.'), path)
  const file = join(await realpath(dirname(inMind)).catch(() => resolve(dirname(inMind))), basename(path))
  const slot = basename(file).replace(briefEnding, '')
  const claim = (await registryOf(await call.ports()).state()).claims.get(slot)
  if (claim?.brief === file) return claim
  return unclaimedRef(call, (await findMindRoot(file)) ?? (await mindRootOf(call)), slot, file)
}

async function refToSlot(call: Call, slot: string): Promise<ShiftRef> {
  const claim = (await registryOf(await call.ports()).state()).claims.get(slot)
  if (!claim) return unclaimedRef(call, await mindRootOf(call), slot)
  const here = await mindRootOf(call).catch(() => claim.mind)
  return here !== claim.mind && existsSync(join(here, recordPath(slot))) ? unclaimedRef(call, here, slot) : claim
}

async function namedRef(call: Call, named: string): Promise<ShiftRef> {
  if (!isLedger(named))
    return /\/|\.md$/i.test(named) || isFile(named) ? refToBrief(call, named) : refToSlot(call, named)
  const what = isAddress(named) ? 'That address' : named
  throw new Failure('usage', `${what} is a ledger, and this command needs more than that. Name a brief or a slot.`)
}

/** The Mind's open shift in this home. */
export async function openClaim(call: Call, mind: string): Promise<Claim | undefined> {
  const claim = openClaimOf(await registryOf(await call.ports()).state(), mind)
  if (claim) keepConfig(call, claim)
  return claim
}

async function currentRef(call: Call, purpose?: 'start'): Promise<ShiftRef> {
  const [ports, { mind, config }] = [await call.ports(), await mindRef(call)]
  const own = await openClaim(call, mind)
  if (own) return own
  const all = await reachClaims(ports, { mind, config })
  const known = all.find(({ open }) => open) ?? (purpose ? undefined : all.at(-1))
  if (known) return known
  const slot = (await upcomingShifts(ports, mind, config))[0]?.slot ?? (await ports.mind(mind, config).slots()).at(-1)
  const latest = slot === undefined ? all.at(-1) : await refToSlot(call, slot)
  if (!latest)
    throw new Failure(
      'no-shift',
      `${mind} has no brief yet, so no shift has run. To begin: shiftledger start "Fix the parser" --until 7am`,
    )
  return latest
}

/** Why a shift will not follow `--config`: all its processes must agree on one configuration. */
export function whyConfigIsKept(call: Call, { slot, mind, config }: ShiftRef): string | undefined {
  const [given, kept] = [pathOption(call, 'config'), config ?? join(mind, 'shiftledger.yaml')]
  return given === undefined || given === kept ? undefined : `${slot} opened with ${kept}, and keeps it`
}

function keepConfig(call: Call, ref: ShiftRef): void {
  const reason = whyConfigIsKept(call, ref)
  if (reason) ignoreOptions(call, ['config'], reason)
}

/**
 * The shift that an argument names, by its brief's path or its slot. Left out, it is the Mind's open shift, else its
 * latest: the latest that ran or, to `start` one, the brief that is due next.
 */
export async function shiftRef(call: Call, argument?: string, purpose?: 'start'): Promise<ShiftRef> {
  const named = shiftNamed(call, argument) ?? (process.env.SHIFTLEDGER_LEASE && process.env.SHIFTLEDGER_SLOT)
  const ref = await (named ? namedRef(call, named) : currentRef(call, purpose))
  keepConfig(call, ref)
  return ref
}

export function notRun({ slot, brief }: ShiftRef): Failure {
  if (!existsSync(brief)) return new Failure('no-shift', `There is no shift ${slot}, and no brief ${brief}.`)
  return new Failure('no-shift', `${slot} has not run in this home. \`${commandLine('run', slot)}\` starts it.`)
}

/** A shift that has run or may yet. A misspelt name must not pass for one that has been stopped. */
export async function existingShiftRef(call: Call, argument?: string): Promise<ShiftRef> {
  const ref = await shiftRef(call, argument, 'start')
  if (existsSync(ref.brief) || (await reachContext(await call.ports(), ref))) return ref
  throw notRun(ref)
}

/** Whether `stop` or `resume` is about the whole home. */
export function isForAll({ args, options }: Call): boolean {
  if (options.all && args.length > 0) throw new Failure('usage', 'Give a shift or --all, not both.')
  return options.all === true
}

export async function shiftContext(call: Call, argument?: string): Promise<ShiftContext> {
  const ref = await shiftRef(call, argument)
  const context = await reachContext(await call.ports(), ref)
  if (!context) throw notRun(ref)
  return context
}

/** The shift that `--shift` names, else the Mind's latest few. */
export async function recentContexts(call: Call): Promise<ShiftContext[]> {
  if (shiftNamed(call)) return [await shiftContext(call)]
  return reachContexts(await call.ports(), await mindRef(call))
}

/** The shift that `--shift` names, else the Mind's latest that leased the task, or else planned it. */
export async function taskContext(call: Call, task: string): Promise<ShiftContext> {
  if (shiftNamed(call)) return shiftContext(call)
  const contexts = (await reachContexts(await call.ports(), await mindRef(call))).reverse()
  for (const holds of [(it: Shift) => it.tasks.has(task), (it: Shift) => planOf(it).has(task)]) {
    for (const context of contexts) {
      if (!holds(await context.journal.state())) continue
      keepConfig(call, context.claim)
      return context
    }
  }
  throw new Failure(
    'no-task',
    `No recent shift has had a task ${task}. \`shiftledger task list\` lists the tasks; to be rid of one that never ran, delete its file.`,
  )
}
