import { resolve } from 'node:path'
import { exportFile, importFile, type Moved, moveShift } from '../../commands/hosts/move.js'
import { fileLedger } from '../../commands/shift/context.js'
import { Failure } from '../../failure.js'
import { printable } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import type { Handler, Reply } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { shiftSource } from '../find/ledger.js'
import { isLedger, shiftRef } from '../find/shift.js'

const isJsonl = (path: string): boolean => /\.jsonl$/i.test(path)

function told(moved: Moved, isInUse: boolean): Reply {
  const { slot, to, copied, head } = moved
  const lines = [
    `The ledger of ${slot} is at ${to}${isInUse ? ', and this home uses it there' : ''}.`,
    `${plural(copied, 'line')} copied; the chain holds up to ${head.seq}:${head.hash}.`,
  ]
  return { json: { ok: true, ...moved }, text: printable(lines.join('\n')) }
}

export const importer: Handler = async (call) => {
  requirePerson('import a shift')
  const [ports, [named]] = [await call.ports(), call.args]
  if (!named || !isLedger(named)) return told(await moveShift(ports, await shiftRef(call, named), true), true)
  const { journal } = await shiftSource(call, named)
  const { slot } = await journal.state()
  if (!slot) throw new Failure('no-shift', `${journal.log.name} is not a shift's ledger: it has no shift.opened.`)
  const ref = await shiftRef(call, slot)
  const isOwn = resolve(named) === fileLedger(ports, ref.slot)
  return told(await (isOwn ? moveShift(ports, ref, true) : importFile(ports, ref, journal)), true)
}

export const exporter: Handler = async (call) => {
  requirePerson('export a shift')
  const [first, second] = call.args
  const [shift, file] = first && isJsonl(first) && !second ? [undefined, first] : [first, second]
  if (file && !isJsonl(file)) throw new Failure('usage', `The file's name must end in .jsonl, unlike ${file}.`)
  const [ports, ref] = [await call.ports(), await shiftRef(call, shift)]
  return told(await (file ? exportFile(ports, ref, resolve(file)) : moveShift(ports, ref, false)), !file)
}
