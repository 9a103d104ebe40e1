import { appendFileSync, statSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { countOutbox } from '../adapters/home/session-output.js'
import { parseWorkerLine } from '../documents/worker-line.js'
import { refuseKind, type SentLine, sentLineSchema } from '../events/worker-line.js'
import { Failure } from '../failure.js'
import { limits } from '../limits.js'
import { kebabCase } from '../text/names.js'
import { grouped } from '../text/wording.js'
import { respond } from './output.js'

const flags = sentLineSchema.options
  .flatMap(({ shape }) => Object.keys(shape))
  .flatMap((field) => [field, kebabCase(field)])

/** Where TEXT goes, for the kinds that have no `text`. */
const textFields = new Map(Object.entries({ usage: 'tokens', proof: 'claim', witness: 'output', packet: 'script' }))

function fieldsOf(args: string[]): Record<string, unknown> {
  const options = Object.fromEntries(
    [...flags, 'home', 'mind', 'config'].map((flag) => [flag, { type: 'string' } as const]),
  )
  // Not strict, since a value may begin with a dash, as a diff or a list does.
  const { values, positionals } = parseArgs({ args, options: { ...options, json: { type: 'boolean' } }, strict: false })
  const { json: _json, home: _home, mind: _mind, config: _config, ...fields } = values
  const [kind, ...words] = positionals
  const unknown = Object.keys(fields).find((flag) => !flags.includes(flag))
  if (unknown)
    throw new Failure('usage', `report has no --${unknown}. Put \`--\` before a text that begins with a dash.`)
  return { kind, ...(words.length > 0 && { [textFields.get(kind ?? '') ?? 'text']: words.join(' ') }), ...fields }
}

/** Said here, where the agent can still add what is missing. A line that reaches the outbox is filed as it is. */
function requireProposals(line: SentLine): void {
  const missing = line.kind === 'draft' ? (['witness', 'consequence', 'lane'] as const).filter((it) => !line[it]) : []
  if (missing.length > 0)
    throw new Failure('usage', `A draft from goals needs --${missing.join(' and --')}. Send it again.`)
}

/** A line and its end take two bytes or more, so the usual outbox is never read. */
async function hasOverflowed(outbox: string): Promise<boolean> {
  return statSync(outbox).size > 2 * limits.outboxLines && (await countOutbox(outbox)) > limits.outboxLines
}

/** Checks a line, and appends it to this worker's outbox. One too many is appended too, so that the ledger learns of it. */
export async function sendLine(fields: Record<string, unknown>): Promise<SentLine> {
  const { SHIFTLEDGER_OUTBOX: outbox, SHIFTLEDGER_ROLE: role } = process.env
  const parsed = parseWorkerLine(JSON.stringify(fields))
  if ('reason' in parsed) throw new Failure('usage', parsed.reason)
  if (!outbox)
    throw new Failure(
      'no-outbox',
      'report is for workers: $SHIFTLEDGER_OUTBOX is not set. To add a note, use `shiftledger append`.',
    )
  const refused = role && refuseKind(role, parsed.line.kind)
  if (refused) throw new Failure('wrong-role', `${refused}.`)
  if (role === 'decompose') requireProposals(parsed.line)
  appendFileSync(outbox, `${JSON.stringify(parsed.line)}\n`, { flush: true })
  if (parsed.line.kind !== 'done' && (await hasOverflowed(outbox)))
    throw new Failure(
      'too-many-lines',
      `This ${parsed.line.kind} will not be read: a session may send ${grouped(limits.outboxLines)} lines. Put it in the text of \`done\`, which is still taken.`,
    )
  return parsed.line
}

/** `shiftledger report KIND [TEXT] [--field value]…`. Returns the exit status. */
export function report(args: string[]): Promise<number> {
  return respond(args.includes('--json'), async () => ({
    json: { ok: true, line: await sendLine(fieldsOf(args)) },
    text: '',
  }))
}
