import { auditLedger } from '../../commands/evidence.js'
import type { Handler } from '../command.js'
import { mindRecordOf, shiftSource } from '../find/ledger.js'
import { auditView } from '../views/evidence.js'

export const handler: Handler = async (call) => {
  const source = await shiftSource(call, call.args[0])
  const report = await auditLedger(source.journal.log, await mindRecordOf(call, source))
  return { json: report, text: auditView(report), exitCode: report.ok ? 0 : 1 }
}
