import { devNull } from 'node:os'
import { join } from 'node:path'
import which from 'which'
import { lastCommitOf, layOutExample } from '../../adapters/example.js'
import { selfCommand } from '../../adapters/installation.js'
import { askMind, auditLedger } from '../../commands/audit.js'
import { recordPath } from '../../commands/plan/read-brief.js'
import type { Ports } from '../../commands/ports.js'
import { openPorts } from '../../commands/real-ports.js'
import { findContext, type ShiftRef } from '../../commands/shift/context.js'
import { run } from '../../commands/shift/run.js'
import { Failure } from '../../failure.js'
import { hour } from '../../limits.js'
import { digestOf } from '../../projections/digest/markdown.js'
import { statusOf } from '../../projections/shift/status.js'
import { verifyLedger } from '../../store/verify.js'
import { shellWord } from '../../text/shell.js'
import { isoTime, shortTime } from '../../text/wording.js'
import type { Call, Handler, Reply } from '../command.js'
import { ignoreOptions, portOption } from '../options.js'
import { print, printed, warn } from '../output.js'
import { interruption } from '../signals.js'
import { auditView, verifyView } from '../views/evidence.js'
import { paint } from '../views/layout.js'
import { progressView } from '../views/progress.js'

function briefAt(now: number): string {
  return `# Demo shift
- review-at: ${shortTime(isoTime(now + hour))}
- brief:
  - goals:
    - 1. clear the shop's known bugs
  - tasks:
    - draft/bug/fix_slug.md
    - draft/bug/fix_shipping.md
    - draft/bug/fix_median.md
    - draft/feature/round_tax.md
  - max-workers: 2
  - merge-cap: 1
`
}

function whereNext(root: string, slot: string): string {
  const isInstalled = which.sync('shiftledger', { nothrow: true }) !== null
  return [
    `cd ${shellWord(join(root, 'mind'))}`,
    `export SHIFTLEDGER_HOME=${shellWord(join(root, 'home'))}    # unset it before a shift of your own`,
    ...(isInstalled ? [] : [`alias shiftledger=${shellWord(selfCommand.map(shellWord).join(' '))}`]),
    'shiftledger show fix_shipping     # the cheat: its witness passed, and it was held',
    'shiftledger explain fix_median    # why it crashed, ran again and did not merge',
    'shiftledger review                # read each diff, then merge, skip or revert',
    'shiftledger serve                 # the same shift in a browser',
    `less batches/ledgers/${slot}.jsonl`,
  ].join('\n')
}

async function runAndShow(ports: Ports, ref: ShiftRef, root: string): Promise<Reply> {
  const view = progressView(0)
  const { end, last } = await run(ports, ref, { signal: interruption(), onProgress: view.onProgress }).finally(view.end)
  const context = await findContext(ports, ref)
  if (end !== 'closed' || !context) throw new Failure('demo', `The demo in ${root} was ${end}: ${last.reason}`)
  const shift = await context.journal.state()
  const { log } = context.journal
  const record = await askMind(ports, context.mind, ref.slot)
  const [verified, audited] = [await verifyLedger(log, record.anchors), await auditLedger(log, record)]
  const sections = {
    'The digest': digestOf(shift).trim(),
    'The last commit to the Mind': await lastCommitOf(ref.mind),
    'shiftledger verify': verifyView(log.name, verified, record.anchors.length),
    'shiftledger audit': auditView(audited),
    'Where to look next': whereNext(root, ref.slot),
  }
  const text = Object.entries(sections).map(([title, body]) => `\n${paint.bold(`── ${title} ──`)}\n\n${body}`)
  const json = { ...statusOf(shift), folder: root, ledger: log.name, verify: verified, audit: audited }
  return { json, text: text.join('\n'), exitCode: audited.ok ? 0 : 1 }
}

/** The workers take their time, so that there is something to watch. */
async function serveLive(call: Call, ports: Ports, named: ShiftRef): Promise<Reply> {
  process.env.DEMO_STEP_MS ??= '4000'
  const { startService } = await import('../../server/start.js')
  const { onProgress, end } = progressView(0)
  const options = { port: portOption(call), onProgress, signal: interruption() }
  const { url, token, link, ended } = await startService(ports, { mind: named.mind, config: null, named }, options)
  print(call.options.json ? JSON.stringify({ url, token, link }) : link)
  warn('Open that link to watch the shift, and to review it. Ctrl-C ends the service.\n')
  await ended.finally(end)
  return printed
}

export const handler: Handler = async (call) => {
  ignoreOptions(call, ['home', 'mind', 'config'], 'the demo makes its own')
  if (!call.options.serve) ignoreOptions(call, ['port'], 'only --serve listens')
  // Nothing of the person's own takes part: no shared store, and no git hooks or signing from their configuration.
  delete process.env.SHIFTLEDGER_STORE
  process.env.GIT_CONFIG_GLOBAL = devNull
  const now = Date.now()
  const slot = `${isoTime(now).slice(0, 10)}-demo`
  const root = await layOutExample(call.args[0], { path: recordPath(slot), text: briefAt(now) })
  const mind = join(root, 'mind')
  const ref = { slot, mind, brief: join(mind, recordPath(slot)), config: null }
  const ports = openPorts(join(root, 'home'), warn)
  warn(`Scripted workers take four tasks in ${join(root, 'shop')}, and one cheats. The brief:\n\n${briefAt(now)}`)
  return (call.options.serve ? serveLive(call, ports, ref) : runAndShow(ports, ref, root)).finally(ports.close)
}
