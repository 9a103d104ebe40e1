import type { Refusal } from '../../events/refusals.js'
import { shellEffects } from './shell-effects.js'

interface ToolCall {
  tool: string
  input: Record<string, unknown>
}

interface ToolContext {
  /** An automation's work may be to edit the Mind, or to push. */
  isAutomation: boolean
  /** Whether a path leads to something that only the Mind's one writer may change. */
  leadsIntoMind(path: string): boolean
}

const timerTool = /^(ScheduleWakeup|CronCreate|(mcp__.*__)?send_later)$/
const editTool = /^(Edit|MultiEdit|Write|NotebookEdit)$/
const shellTool = /^(Bash|Monitor)$/
const publishTool = /^mcp__.*__(merge_pull_request|push_files)$/
const triggerReads: unknown[] = ['list', 'get', 'list_runs', 'get_run_log']

/** A pattern for the tools that this policy may refuse. No other call needs to wait for the hook. */
export const policedTools: string = [timerTool, editTool, shellTool, publishTool, /^RemoteTrigger$/]
  .map((pattern) => pattern.source)
  .join('|')

const policy = {
  timer:
    'Only the watcher keeps time: a session never arms a timer, a wake-up or a scheduled run. Finish the work now, or report what is left.',
  publish:
    'Only the watcher pushes and merges, after a witness has seen the work. Leave it on your branch and run `shiftledger report done`.',
  'mind-edit':
    'Only the watcher writes to the Mind. Edit the code in your own worktree, and propose a task with `shiftledger report draft`.',
  unreadable: 'This tool call could not be checked, so it is refused.',
}

const byPolicy = (code: keyof typeof policy): Refusal => ({ code, reason: policy[code] })

function refuseScript(script: unknown, { isAutomation }: ToolContext): Refusal | undefined {
  if (typeof script !== 'string') return byPolicy('unreadable')
  const effect = shellEffects(script).find((found) => found === 'timer' || !isAutomation)
  return effect && byPolicy(effect)
}

function refuseEdit(path: unknown, context: ToolContext): Refusal | undefined {
  if (typeof path !== 'string') return byPolicy('unreadable')
  return context.leadsIntoMind(path) ? byPolicy('mind-edit') : undefined
}

/** Why a session may not make this call, or undefined when it may. */
export function refuseTool({ tool, input }: ToolCall, context: ToolContext): Refusal | undefined {
  if (timerTool.test(tool)) return byPolicy('timer')
  if (tool === 'RemoteTrigger' && !triggerReads.includes(input.action)) return byPolicy('timer')
  if (tool === 'Monitor' && input.command === undefined) return undefined
  if (shellTool.test(tool)) return refuseScript(input.command, context)
  if (context.isAutomation) return undefined
  if (publishTool.test(tool)) return byPolicy('publish')
  if (editTool.test(tool)) return refuseEdit(input.file_path ?? input.notebook_path, context)
  return undefined
}
