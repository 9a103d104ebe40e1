import { existsSync, statSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { findMindRoot } from '../../adapters/mind/root.js'
import type { Handle, ShiftRef } from '../../commands/handle.js'
import { reachClaims, reachHandle, reachHandles } from '../../commands/hosts/roster.js'
import { registryOf } from '../../commands/registry.js'
import { recordPath } from '../../commands/shift/read-brief.js'
import { upcomingShifts } from '../../commands/shift/upcoming.js'
import { Failure } from '../../failure.js'
import { commandLine } from '../../projections/command-line.js'
import { type Claim, openClaimOf } from '../../projections/home/registry.js'
import type { Shift } from '../../projections/shift/state.js'
import { planOf } from '../../projections/standing.js'
import { isAddress } from '../../store/postgres/address.js'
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
  const claim = (await registryOf(await call.world()).state()).claims.get(slot)
  if (claim?.brief === file) return claim
  return unclaimedRef(call, (await findMindRoot(file)) ?? (await mindRootOf(call)), slot, file)
}

async function refToSlot(call: Call, slot: string): Promise<ShiftRef> {
  const claim = (await registryOf(await call.world()).state()).claims.get(slot)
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
  const claim = openClaimOf(await registryOf(await call.world()).state(), mind)
  if (claim) keepConfig(call, claim)
  return claim
}

async function currentRef(call: Call, purpose?: 'start'): Promise<ShiftRef> {
  const [world, { mind, config }] = [await call.world(), await mindRef(call)]
  const own = await openClaim(call, mind)
  if (own) return own
  const all = await reachClaims(world, { mind, config })
  const known = all.find(({ open }) => open) ?? (purpose ? undefined : all.at(-1))
  if (known) return known
  const slot = (await upcomingShifts(world, mind, config))[0]?.slot ?? (await world.mind(mind, config).slots()).at(-1)
  const latest = slot === undefined ? all.at(-1) : await refToSlot(call, slot)
  if (!latest) throw new Failure('no-shift', `${mind} has no brief yet. \`shiftledger brief new\` writes one.`)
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
  if (existsSync(ref.brief) || (await reachHandle(await call.world(), ref))) return ref
  throw notRun(ref)
}

/** Whether `stop` or `resume` is about the whole home. */
export function isForAll({ args, options }: Call): boolean {
  if (options.all && args.length > 0) throw new Failure('usage', 'Give a shift or --all, not both.')
  return options.all === true
}

export async function shiftHandle(call: Call, argument?: string): Promise<Handle> {
  const ref = await shiftRef(call, argument)
  const handle = await reachHandle(await call.world(), ref)
  if (!handle) throw notRun(ref)
  return handle
}

/** The shift that `--shift` names, else the Mind's latest few. */
export async function recentHandles(call: Call): Promise<Handle[]> {
  if (shiftNamed(call)) return [await shiftHandle(call)]
  return reachHandles(await call.world(), await mindRef(call))
}

/** The shift that `--shift` names, else the Mind's latest that leased the task, or else planned it. */
export async function taskHandle(call: Call, task: string): Promise<Handle> {
  if (shiftNamed(call)) return shiftHandle(call)
  const handles = (await reachHandles(await call.world(), await mindRef(call))).reverse()
  for (const holds of [(it: Shift) => it.tasks.has(task), (it: Shift) => planOf(it).has(task)]) {
    for (const handle of handles) {
      if (!holds(await handle.journal.state())) continue
      keepConfig(call, handle.claim)
      return handle
    }
  }
  throw new Failure('no-task', `No recent shift has a task ${task}. \`shiftledger status\` lists the tasks.`)
}
