import { hasOwnBranch } from '../../adapters/mind/own-branch.js'
import { requireMindRoot } from '../../adapters/mind/root.js'
import { serveDetached } from '../../commands/start/detach.js'
import { grantNight, withdrawNight } from '../../commands/start/grant.js'
import { type NightRequest, type Proposal, proposeNight } from '../../commands/start/propose.js'
import { setUpMind } from '../../commands/start/set-up.js'
import { booleanOf, dollarsOf, minutesOf, wholeNumberOf } from '../../documents/numbers.js'
import { Failure } from '../../failure.js'
import { second } from '../../limits.js'
import { printable } from '../../text/printable.js'
import { commandLine } from '../../text/shell.js'
import type { Call, Handler } from '../command.js'
import { openDialogue, requirePerson } from '../dialogue.js'
import { mindRef } from '../find/mind.js'
import { countOption, endOption, listOption, readOption, textOption } from '../options.js'
import { warn } from '../output.js'
import { interruption } from '../signals.js'
import { proposalView } from '../views/proposal.js'
import { runToEnd } from './run.js'

/** Null lifts a budget that the last brief had. */
const orNone = (read: (text: string) => number | undefined) => (text: string) =>
  /^none$/i.test(text) ? null : read(text)

function requestOf(call: Call, now: number): NightRequest {
  const until = endOption(call, 'until', now)
  if (until === undefined) throw new Failure('usage', 'Say when the night ends: --until 7am, or --until 8h.')
  const command = (text: string) => /^`?([^`\r\n]*[^`\s])\s*`?$/.exec(text.trim())?.[1]
  return {
    until,
    tasks: call.args,
    carryOver: call.options.only !== true,
    witness: readOption(call, 'witness', 'a command on one line, with no backtick in it', command),
    repos: listOption(call, 'repo'),
    caps: {
      mergeCap: countOption(call, 'mergeCap'),
      maxWorkers: countOption(call, 'maxWorkers'),
      maxSessions: countOption(call, 'maxSessions'),
      tokenBudget: readOption(call, 'tokenBudget', 'a whole number, or none', orNone(wholeNumberOf)),
      costBudget: readOption(call, 'costBudget', 'dollars, such as 20 or 7.50, or none', orNone(dollarsOf)),
    },
    signal: interruption(),
  }
}

/** True or false, or the last review's minutes, which are a yes too. */
async function ask({ review }: Proposal): Promise<boolean | number> {
  const dialogue = openDialogue(process.stderr)
  // A pipe has given its answer by now, or never will.
  const patience = process.stdin.isTTY ? undefined : setTimeout(dialogue.close, second)
  const typed = await dialogue.ask(
    review ? 'Start? [y/N, or the review’s minutes to start with those]' : 'Start? [y/N]',
  )
  clearTimeout(patience)
  dialogue.close()
  if (typed === undefined && !process.stdin.isTTY)
    throw new Failure('needs-yes', 'Nothing was started: there is no terminal to ask on. Pass --yes to agree to this.')
  return (review ? minutesOf(typed ?? '') : undefined) ?? booleanOf(typed ?? '') ?? false
}

async function consentTo(call: Call, proposal: Proposal): Promise<boolean | number> {
  const { ok, errors, checks } = proposal
  if (interruption().aborted) return false
  if (ok) return call.options.yes === true || ask(proposal)
  const failed = checks.filter(({ status }) => status === 'failed').map(({ name }) => name)
  const cause = failed.length > 0 ? `doctor failed at ${failed.join(', ')}.` : errors[0]
  throw new Failure('not-ready', `Nothing was started: ${cause}`, { errors, checks })
}

export const handler: Handler = async (call) => {
  requirePerson('grant a night')
  const ports = await call.ports()
  const request = requestOf(call, ports.clock.now())
  const minutes = readOption(call, 'minutes', 'a number of minutes', minutesOf)
  // Unlike other commands, this one never falls back on the home's only Mind.
  const found = await mindRef(call, await requireMindRoot(textOption(call, 'mind') ?? '.'))
  const { made, workerBackend, ...ref } = await setUpMind(ports, found, textOption(call, 'agent'))
  if (made) warn(`Wrote ${made.configFile}. Edit it if what was found is wrong.`)
  if (made?.noSandbox) warn(`The sandbox is off: ${made.noSandbox}`)
  warn('Trying all that the night depends on…')
  const proposal = await proposeNight(ports, ref, { ...request, caps: { ...request.caps, workerBackend } })
  const view = proposalView(proposal, await ports.mind(ref.mind, ref.config).config(), minutes)
  ;(call.options.json ? process.stderr : process.stdout).write(`\n${view.join('\n')}\n\n`)
  let consent: boolean | number = false
  try {
    consent = await consentTo(call, proposal)
  } finally {
    if (consent === false) await withdrawNight(proposal)
  }
  if (consent === false) throw new Failure('declined', 'Nothing was started.')
  const shift = await grantNight(ports, proposal, consent === true ? minutes : consent)
  if (!hasOwnBranch(ref.mind))
    warn(`Wrote ${shift.brief}. Commit and push it with its tasks, so that the shift can move them.`)
  if (!call.options.detach) return runToEnd(ports, shift)
  const { process: service, ...page } = await serveDetached(ports, shift)
  const lines = [
    `${shift.slot} is running, and goes on when this terminal closes. Its page:`,
    page.link,
    `\`${commandLine('stop')}\` stops it. The page stays up until the next \`start --detach\`, or \`kill ${service.pid}\`.`,
  ]
  const json = {
    ok: true,
    slot: shift.slot,
    state: 'open',
    mind: shift.mind,
    brief: shift.brief,
    pid: service.pid,
    ...page,
  }
  return { json, text: printable(lines.join('\n')) }
}
