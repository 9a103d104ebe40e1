import { auditLedger, replay } from '../../commands/audit.js'
import { actorOf } from '../../commands/ports.js'
import type { Head } from '../../events/values.js'
import type { StoredEvent } from '../../events/vocabulary.js'
import { Failure } from '../../failure.js'
import { describeEvent } from '../../projections/explain/describe.js'
import { statusOf } from '../../projections/shift/status.js'
import { follow } from '../../store/follow.js'
import { verifyLedger } from '../../store/verify.js'
import { oneLine, printable } from '../../text/printable.js'
import type { Call, Handler, Reply } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { mindRecordOf, shiftSource } from '../find/ledger.js'
import { shiftContext } from '../find/shift.js'
import { countOption, textOption, timeOption } from '../options.js'
import { printed, printPaced } from '../output.js'
import { interruption } from '../signals.js'
import { auditView, verifyView } from '../views/evidence.js'
import { paint } from '../views/layout.js'
import { statusView } from '../views/status.js'

export const appendHandler: Handler = async (call) => {
  if (textOption(call, 'actor') === undefined) requirePerson('add a note without --actor')
  const { ports, journal } = await shiftContext(call, call.args[1])
  const data = { text: ports.mask(call.args[0] ?? '') }
  const actor = textOption(call, 'actor') ?? actorOf(ports, 'person')
  // Caught up first, so that the writer resumes from the snapshot and does not read the whole ledger.
  await journal.state()
  const [event] = await journal.log.append([{ type: 'note.added', actor, data, id: textOption(call, 'id') }], {
    expect: countOption(call, 'expect'),
  })
  return { json: event, text: `Noted, as event ${event?.seq}.` }
}

function lineOf(event: StoredEvent): string {
  const place = paint.dim(`${String(event.seq).padStart(5)}  ${event.at.slice(0, 19)}Z`)
  return `${place}  ${oneLine(event.type).padEnd(16)}  ${describeEvent(event)}`
}

export const logHandler: Handler = async (call) => {
  const { log } = (await shiftSource(call, call.args[0])).journal
  const after = countOption(call, 'after') ?? 0
  const show = call.options.json ? JSON.stringify : lineOf
  for await (const event of call.options.follow ? follow(log, after, interruption()) : log.read({ after })) {
    if (!(await printPaced(show(event)))) break
  }
  return printed
}

function headsIn(text: string | undefined): Head[] {
  if (text === undefined) return []
  const [, seq, hash] = text.match(/^(\d+):([\da-f]{64})$/i) ?? []
  if (!hash) throw new Failure('usage', '--head takes SEQ:HASH, with all 64 digits of the hash, as `verify` prints it.')
  return [{ seq: Number(seq), hash: hash.toLowerCase() }]
}

/** A shell's glob may name many ledgers. Each is judged, even when an earlier one cannot be read. */
function forEachShift(judge: (call: Call, shift: string | undefined) => Promise<Reply>): Handler {
  return async (call) => {
    if (call.args.length < 2) return judge(call, call.args[0])
    if (call.options.head) throw new Failure('usage', '--head is about one ledger, so name only one.')
    const [shifts, lines]: [object[], string[]] = [[], []]
    let ok = true
    for (const shift of call.args) {
      const reply = await judge(call, shift).catch((error): Reply => {
        if (!(error instanceof Failure)) throw error
        return {
          json: { ok: false, code: error.code, error: error.message },
          text: printable(error.message),
          exitCode: 1,
        }
      })
      ok &&= !reply.exitCode
      shifts.push(Object.assign({ shift }, reply.json))
      lines.push(`${paint.bold(oneLine(shift))}: ${reply.text}`)
    }
    return { json: { ok, shifts }, text: lines.join('\n'), exitCode: ok ? 0 : 1 }
  }
}

export const verifyHandler = forEachShift(async (call, shift) => {
  const noted = headsIn(textOption(call, 'head'))
  const source = await shiftSource(call, shift)
  const { log } = source.journal
  const { anchors } = await mindRecordOf(call, source)
  const verified = await verifyLedger(log, [...noted, ...anchors])
  return { json: verified, text: verifyView(log.name, verified, anchors.length), exitCode: verified.ok ? 0 : 1 }
})

export const auditHandler = forEachShift(async (call, shift) => {
  const source = await shiftSource(call, shift)
  const report = await auditLedger(source.journal.log, await mindRecordOf(call, source))
  return { json: report, text: auditView(report), exitCode: report.ok ? 0 : 1 }
})

function boundOf(call: Call): (event: StoredEvent) => boolean {
  const until = textOption(call, 'until')
  if (until === undefined) return () => true
  if (/^\d+$/.test(until)) return ({ seq }) => seq <= Number(until)
  const time = Number(timeOption(call, 'until'))
  return ({ at }) => Date.parse(at) <= time
}

export const replayHandler: Handler = async (call) => {
  const isWithin = boundOf(call)
  const shift = await replay((await shiftSource(call, call.args[0])).journal.log, isWithin)
  const status = statusOf(shift)
  const text =
    shift.head.seq === 0
      ? 'Nothing had happened by then.'
      : `After event ${shift.head.seq}, at ${shift.at}:\n${statusView(status)}`
  return { json: status, text }
}
