import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { findMindRoot } from '../../adapters/mind/root.js'
import { askMind, type MindRecord, replay } from '../../commands/evidence.js'
import { fileLedger, type Handle, type ShiftRef } from '../../commands/handle.js'
import { reachHandle } from '../../commands/hosts/roster.js'
import type { World } from '../../commands/world.js'
import { Failure, hasCode, messageOf } from '../../failure.js'
import { shiftProjection } from '../../projections/shift/projection.js'
import type { Shift } from '../../projections/shift/state.js'
import type { Journal } from '../../store/log.js'
import type { Call } from '../command.js'
import { pathOption, textOption } from '../options.js'
import { mindFor } from './mind.js'
import { isFile, isLedger, notRun, shiftNamed, shiftRef } from './shift.js'

/** A ledger to read. `handle` is set when it is a shift of this home. */
interface Source {
  journal: Journal<Shift>
  handle?: Handle
}

function sourceAt(world: World, ledger: string): Source {
  return { journal: world.journal(ledger, shiftProjection) }
}

function namedSource(world: World, ledger: string): Source {
  if (ledger.includes('://')) return sourceAt(world, ledger)
  const path = resolve(ledger)
  if (!isFile(path)) throw new Failure('no-ledger', `There is no ledger at ${path}.`)
  // No chain and no rule can fail in an empty file, which is also what a failed download leaves.
  if (statSync(path).size === 0) world.warn(`${path} is empty, so it proves nothing. If it is a copy, copy it again.`)
  return sourceAt(world, path)
}

async function sourceOf(world: World, ref: ShiftRef): Promise<Source> {
  try {
    const handle = await reachHandle(world, ref)
    if (handle) return { journal: handle.journal, handle }
  } catch (error) {
    if (!(hasCode(error, 'no-store') && isFile(fileLedger(world, ref.slot)))) throw error
    world.warn(`No store is named, so this is the home's copy of ${ref.slot}, as of its last tick.`)
    return sourceAt(world, fileLedger(world, ref.slot))
  }
  const copy = join(ref.mind, 'batches', 'ledgers', `${ref.slot}.jsonl`)
  if (isFile(copy)) return sourceAt(world, copy)
  throw notRun(ref)
}

/** For commands that only read: a ledger's file or address, a shift of this home, or the Mind's copy of another's. */
export async function shiftSource(call: Call, argument?: string): Promise<Source> {
  const [world, named] = [await call.world(), shiftNamed(call, argument)]
  if (named && isLedger(named)) return namedSource(world, named)
  const ref = await shiftRef(call, named).catch((error) => {
    if (!hasCode(error, 'no-mind')) throw error
    throw new Failure('no-mind', `${messageOf(error)} To read a ledger alone, name its file.`)
  })
  return sourceOf(world, ref)
}

/** What the Mind knows of a ledger, if the Mind is at hand: the shift's own, `--mind`, or the repo that holds the file. */
export async function mindRecordOf(call: Call, { journal: { log }, handle }: Source): Promise<MindRecord> {
  const world = await call.world()
  if (handle) return askMind(world, handle.mind, handle.claim.slot)
  const holder = /\/batches\/ledgers\/[^/]+$/.test(log.name) ? await findMindRoot(log.name) : undefined
  const mind = textOption(call, 'mind')
    ? await mindFor(call)
    : holder && world.mind(holder, pathOption(call, 'config') ?? null)
  const slot = mind && (await replay(log, ({ seq }) => seq <= 2).catch(() => undefined))?.slot
  return mind && slot ? askMind(world, mind, slot) : { anchors: [], workerEdits: [] }
}
