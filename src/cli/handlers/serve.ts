import { registryOf } from '../../commands/registry.js'
import type { RunOptions } from '../../commands/shift/run.js'
import { Failure } from '../../failure.js'
import { openClaimOf } from '../../projections/home.js'
import type { LedgerSubject, MindSubject } from '../../server/sources.js'
import { startService } from '../../server/start.js'
import type { Call, Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { mindRecordOf, shiftSource } from '../find/ledger.js'
import { mindRef } from '../find/mind.js'
import { isFile, isLedger, shiftRef, whyConfigIsKept } from '../find/shift.js'
import { listOption, portOption, textOption } from '../options.js'
import { print, printed, warn } from '../output.js'
import { interruption } from '../signals.js'
import { progressView } from '../views/progress.js'

const shortestToken = 16

async function wholeMind(call: Call): Promise<MindSubject> {
  const subject = await mindRef(call)
  const open = openClaimOf(await registryOf(await call.ports()).state(), subject.mind)
  const kept = open && whyConfigIsKept(call, open)
  if (kept) warn(`--config holds from the next shift on: ${kept}.`)
  return subject
}

async function subjectOf(call: Call): Promise<MindSubject | LedgerSubject> {
  const [shift] = call.args
  if (shift && isLedger(shift)) {
    const source = await shiftSource(call, shift)
    return { journal: source.journal, record: () => mindRecordOf(call, source) }
  }
  if (!shift) return wholeMind(call)
  const named = await shiftRef(call, shift)
  // With no brief either, this says that there is no such shift.
  if (!isFile(named.brief)) await shiftSource(call, shift)
  return { mind: named.mind, config: named.config, named }
}

function fixedToken(): string | undefined {
  const token = process.env.SHIFTLEDGER_TOKEN?.trim() || undefined
  if (token === undefined || (token.length >= shortestToken && /^[!-~]+$/.test(token))) return token
  throw new Failure('usage', `$SHIFTLEDGER_TOKEN must be ${shortestToken} or more ASCII characters, with no space.`)
}

/** `run`'s view of whichever shift is being driven, from where it stood when it was first seen. */
function progressViews(): ReturnType<typeof progressView> {
  const began = Date.now()
  let current: { slot: string; view: ReturnType<typeof progressView> } | undefined
  const onProgress: RunOptions['onProgress'] = async (tick, context) => {
    if (!context) return
    if (current?.slot !== context.claim.slot) {
      const { openedAt, head } = await context.journal.state()
      current?.view.end()
      current = { slot: context.claim.slot, view: progressView(Date.parse(openedAt ?? '') < began ? head.seq : 0) }
    }
    await current.view.onProgress(tick, context)
  }
  return { onProgress, end: () => current?.view.end() }
}

export const handler: Handler = async (call) => {
  const [port, host] = [portOption(call), textOption(call, 'host') || undefined]
  const [token, subject] = [fixedToken(), await subjectOf(call)]
  const readOnly = call.options.readOnly === true || 'journal' in subject
  if (!readOnly) requirePerson('serve, other than with --read-only')
  const allowedHosts = listOption(call, 'allowHost')
  const { onProgress, end } = progressViews()
  const options = { host, port, token, allowedHosts, readOnly, onProgress, signal: interruption() }
  const { url, link, ended, ...started } = await startService(await call.ports(), subject, options)
  const self = readOnly ? undefined : await (await call.ports()).processes.self()
  print(call.options.json ? JSON.stringify({ url, token: started.token, link, readOnly, process: self }) : link)
  if (host && !/^(localhost|127\.[\d.]+|::1)$/i.test(host))
    warn(`Listening on ${host} without TLS: whoever can watch that network can read the token.`)
  await ended.finally(end)
  return printed
}
