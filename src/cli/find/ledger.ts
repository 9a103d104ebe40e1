import { statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { findMindRoot } from '../../adapters/mind/root.js'
import { askMind, type MindRecord, replay } from '../../commands/audit.js'
import { reachContext } from '../../commands/hosts/roster.js'
import type { Ports } from '../../commands/ports.js'
import { fileLedger, type ShiftContext, type ShiftRef } from '../../commands/shift/context.js'
import { Failure, hasCode, messageOf } from '../../failure.js'
import { shiftProjection } from '../../projections/shift/fold.js'
import type { Shift } from '../../projections/shift/state.js'
import type { Journal } from '../../store/log.js'
import type { Call } from '../command.js'
import { pathOption, textOption } from '../options.js'
import { mindFor } from './mind.js'
import { isFile, isLedger, notRun, shiftNamed, shiftRef } from './shift.js'

/** A ledger to read. `handle` is set when it is a shift of this home. */
interface Source {
  journal: Journal<Shift>
  context?: ShiftContext
}

function sourceAt(ports: Ports, ledger: string): Source {
  return { journal: ports.journal(ledger, shiftProjection) }
}

function namedSource(ports: Ports, ledger: string): Source {
  if (ledger.includes('://')) return sourceAt(ports, ledger)
  const path = resolve(ledger)
  if (!isFile(path)) throw new Failure('no-ledger', `There is no ledger at ${path}.`)
  // No chain and no rule can fail in an empty file, which is also what a failed download leaves.
  if (statSync(path).size === 0) ports.warn(`${path} is empty, so it proves nothing. If it is a copy, copy it again.`)
  return sourceAt(ports, path)
}

async function sourceOf(ports: Ports, ref: ShiftRef): Promise<Source> {
  try {
    const context = await reachContext(ports, ref)
    if (context) return { journal: context.journal, context }
  } catch (error) {
    if (!(hasCode(error, 'no-store') && isFile(fileLedger(ports, ref.slot)))) throw error
    ports.warn(`No store is named, so this is the home's copy of ${ref.slot}, as of its last tick.`)
    return sourceAt(ports, fileLedger(ports, ref.slot))
  }
  const copy = join(ref.mind, 'batches', 'ledgers', `${ref.slot}.jsonl`)
  if (isFile(copy)) return sourceAt(ports, copy)
  throw notRun(ref)
}

/** For commands that only read: a ledger's file or address, a shift of this home, or the Mind's copy of another's. */
export async function shiftSource(call: Call, argument?: string): Promise<Source> {
  const [ports, named] = [await call.ports(), shiftNamed(call, argument)]
  if (named && isLedger(named)) return namedSource(ports, named)
  const ref = await shiftRef(call, named).catch((error) => {
    if (!hasCode(error, 'no-mind')) throw error
    throw new Failure('no-mind', `${messageOf(error)} To read a ledger alone, name its file.`)
  })
  return sourceOf(ports, ref)
}

/** What the Mind knows of a ledger, if the Mind is at hand: the shift's own, `--mind`, or the repo that holds the file. */
export async function mindRecordOf(call: Call, { journal: { log }, context }: Source): Promise<MindRecord> {
  const ports = await call.ports()
  if (context) return askMind(ports, context.mind, context.claim.slot)
  const holder = /\/batches\/ledgers\/[^/]+$/.test(log.name) ? await findMindRoot(log.name) : undefined
  const mind = textOption(call, 'mind')
    ? await mindFor(call)
    : holder && ports.mind(holder, pathOption(call, 'config') ?? null)
  const slot = mind && (await replay(log, ({ seq }) => seq <= 2).catch(() => undefined))?.slot
  return mind && slot ? askMind(ports, mind, slot) : { anchors: [], workerEdits: [] }
}
