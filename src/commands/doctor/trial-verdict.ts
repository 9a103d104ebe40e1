import type { Transcript } from '../../adapters/ports/agents.js'
import type { AgentConfig } from '../../documents/config.js'
import { checkLine, passedNote } from '../../documents/templates/trial.js'
import type { Exit } from '../../events/session.js'
import type { SentLine } from '../../events/worker-line.js'
import { second } from '../../limits.js'
import { describeBlocked } from '../../projections/digest/sandbox.js'
import { sumOfKnown } from '../../projections/shift/spending.js'
import { clipStart, oneLine } from '../../text/printable.js'
import { plural } from '../../text/wording.js'
import type { Finished } from '../lease/session.js'
import { type Cost, failed, type Outcome, ok, warning } from './check.js'

export interface TrialSession extends Finished {
  lines: SentLine[]
  saidDone: boolean
  ms: number
}

/** What came of giving an agent the trial's task. */
export interface Trial {
  agent: AgentConfig
  check: string[] | undefined
  session: TrialSession
  edited: boolean
  /** How the check ended with no agent around it, where it did not pass inside. */
  outside?: Exit
}

/** A transcript keeps only the start of a long command. */
const comparedChars = 150

/** Agents wrap a command in a shell's, each with its own quoting. */
const unquoted = (text: string): string => text.replace(/[\s'"\\]/g, '')

function isCheck(check: string[], command: string): boolean {
  return unquoted(command).includes(unquoted(checkLine(check)).slice(0, comparedChars))
}

function checkCalls({ check, session }: Trial): Transcript['toolCalls'] {
  return session.transcript.toolCalls.filter(({ input }) => check && isCheck(check, input))
}

/** The agent's program saw the line run, the shell got past the check, and the model did not send that note itself. */
function hasPassedCheck(trial: Trial): boolean {
  const { transcript, lines } = trial.session
  const calls = checkCalls(trial)
  const isForged = transcript.toolCalls.some((call) => call.input.includes(passedNote) && !calls.includes(call))
  const isNoted = lines.some((line) => line.kind === 'note' && line.text === passedNote)
  return calls.at(-1)?.failed === false && isNoted && !isForged
}

function isCheckDenied({ check, session }: Trial): boolean {
  return session.transcript.denials.some((denial) => check && isCheck(check, denial))
}

/** A `command` agent has no transcript, and may follow no prompt, so its check is not judged. */
function lacksCheck(trial: Trial): boolean {
  return !!trial.check && trial.agent.kind !== 'command' && !hasPassedCheck(trial)
}

function lastWords(text: string): string {
  return clipStart(oneLine(text), 300) || 'nothing'
}

/** Why the session did not get to the end of its task. */
function breakdownOf({ agent, session }: Trial): string | undefined {
  const { exit, transcript, saidDone, ms } = session
  const mend = `Check its login, its account and agents.${agent.name}.model.`
  if (saidDone) return undefined
  if (exit.trouble) return `It had to stop: ${oneLine(exit.trouble.message)}\n${mend}`
  if (exit.ending)
    return `It was ended (${exit.ending}) after ${Math.round(ms / second)} s, before it reported. It last said: ${lastWords(exit.output)}\nRun it by hand, to see what it waits for.`
  if (exit.code === 0 && transcript.succeeded !== false) return undefined
  const how = exit.signal ? `was killed by ${exit.signal}` : `exited with ${exit.code}`
  return `It ${how}, and said: ${lastWords(exit.output)}\n${agent.kind === 'command' ? 'Mend its command.' : mend}`
}

/** Whether only a run with no agent around it can tell a sandbox's refusal from a base that is red. */
export function needsControl(trial: Trial): boolean {
  return lacksCheck(trial) && !isCheckDenied(trial) && !breakdownOf(trial)
}

const allow = ({ name }: AgentConfig): string =>
  `Allow it with \`permissions\` or \`allowed_tools\` under agents.${name}.`

function judgeCheck(trial: Trial): Outcome | undefined {
  const { agent, session, outside } = trial
  if (!lacksCheck(trial)) return undefined
  if (isCheckDenied(trial)) return failed(`Its permissions refused the check. ${allow(agent)}`)
  if (outside && outside.code !== 0) {
    return warning(
      `The check fails on the base with no agent too, so this shows nothing of the agent: ${lastWords(outside.output)}\nMend the base, or the repo's "check".`,
    )
  }
  const [failure] = checkCalls(trial).at(-1)?.failed ? session.transcript.failures : []
  const inside = failure
    ? `fails inside it: ${failure}`
    : `was not seen to pass inside it. It said: ${lastWords(session.exit.output)}`
  return failed(
    `The check passes outside the agent, and ${inside}\nGive its sandbox what the check needs, such as the network or a folder.`,
  )
}

function judgeEdit({ agent, edited }: Trial, mustEdit: boolean): Outcome | undefined {
  if (edited || agent.kind === 'command') return undefined
  return (mustEdit ? failed : warning)(`It could not create a file in its worktree. ${allow(agent)}`)
}

function judgeReport({ agent, session }: Trial): Outcome | undefined {
  if (session.saidDone || agent.doneOnExit) return undefined
  return failed(
    `It ended without a report, which a shift counts as a crash. It said: ${lastWords(session.exit.output)}\nIt must be able to run \`shiftledger report done\`.`,
  )
}

function summaryOf(trial: Trial): string {
  const { agent, check, edited, session } = trial
  const steps = [edited && 'made an edit', check && agent.kind !== 'command' && 'passed the check']
  const last = session.saidDone ? 'reported' : 'exited with 0'
  const done = steps.filter(Boolean).join(', ')
  return `it ${done ? `${done} and ${last}` : last}`
}

function costOf({ transcript: { usage }, lines, ms }: TrialSession): Cost {
  const reported = lines.map((line) => (line.kind === 'usage' ? line.tokens : null))
  return { tokens: sumOfKnown([usage.tokens, ...reported]), costUsd: usage.costUsd, seconds: Math.round(ms / second) }
}

function costWords({ tokens, costUsd, seconds }: Cost): string {
  const dollars = costUsd === null ? 'dollars unknown' : costUsd < 0.01 ? 'under $0.01' : `$${costUsd.toFixed(2)}`
  return `Cost: ${tokens === null ? 'tokens not measured' : plural(tokens, 'token')}, ${dollars}, ${seconds} s`
}

/** Every fault that a trial showed, and its cost. An agent that only witnesses or reviews need not be able to edit. */
export function judgeTrial(trial: Trial, mustEdit: boolean): Outcome {
  const { denials } = trial.session.exit
  const blocked = describeBlocked(trial.session.exit.blocked)
  const breakdown = breakdownOf(trial)
  const found = [
    ...(breakdown ? [failed(breakdown)] : [judgeEdit(trial, mustEdit), judgeCheck(trial), judgeReport(trial)]),
    denials.length > 0 ? warning(`It was denied ${denials.join('; ')}`) : undefined,
    blocked ? warning(`It ${blocked}`) : undefined,
  ].filter((outcome) => outcome !== undefined)
  const cost = costOf(trial.session)
  const verdict = found.length === 0 ? ok : found.some(({ status }) => status === 'failed') ? failed : warning
  const said = found.length === 0 ? [summaryOf(trial)] : found.map(({ message }) => message)
  return { ...verdict([...said, costWords(cost)].join('\n')), cost }
}
