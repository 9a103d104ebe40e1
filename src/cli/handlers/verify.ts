import type { Head } from '../../events/values.js'
import { Failure } from '../../failure.js'
import { verifyLedger } from '../../store/verify.js'
import type { Handler } from '../command.js'
import { mindRecordOf, shiftSource } from '../find/ledger.js'
import { textOption } from '../options.js'
import { verifyView } from '../views/evidence.js'

function headsIn(text: string | undefined): Head[] {
  if (text === undefined) return []
  const [, seq, hash] = text.match(/^(\d+):([\da-f]{64})$/i) ?? []
  if (!hash) throw new Failure('usage', '--head takes SEQ:HASH, with all 64 digits of the hash, as `verify` prints it.')
  return [{ seq: Number(seq), hash: hash.toLowerCase() }]
}

export const handler: Handler = async (call) => {
  const noted = headsIn(textOption(call, 'head'))
  const source = await shiftSource(call, call.args[0])
  const { log } = source.journal
  const { anchors } = await mindRecordOf(call, source)
  const verified = await verifyLedger(log, [...noted, ...anchors])
  return { json: verified, text: verifyView(log.name, verified, anchors.length), exitCode: verified.ok ? 0 : 1 }
}
