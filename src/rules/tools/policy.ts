import type { Refusal } from '../../events/refusals.js'
import { shellEffects } from './shell-effects.js'

const ofClaudeCode = `Read Glob Grep LSP WebFetch WebSearch ToolSearch Skill ListMcpResourcesTool ReadMcpResourceTool
  TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell
  ListAgents SubagentHandback ReportFindings StructuredOutput CronList CronDelete`

// Codex joins a namespace and a name with nothing between.
const ofCodex = `view_image write_stdin update_plan list_mcp_resources list_mcp_resource_templates read_mcp_resource
  list_agent_models clocksleep clockcurr_time spawn_agent collaborationspawn_agent collaborationwait_agent
  collaborationsend_message collaborationfollowup_task collaborationinterrupt_agent collaborationlist_agents`

/** The tools that only read, or act within the session, whatever their input. */
export const harmlessTools: ReadonlySet<string> = new Set(`${ofClaudeCode} ${ofCodex}`.split(/\s+/))

interface ToolCall {
  tool: string
  input: Record<string, unknown>
}

export interface ToolContext {
  /** An automation's work may be to edit the Mind, or to push. */
  isAutomation: boolean
  /** The names in the agent's `allowed_tools`. */
  allowed: string[]
  /** Whether a path leads to something that only the Mind's one writer may change. */
  leadsIntoMind(path: string): boolean
  /** Whether a path leads to the settings and memories that an agent's other sessions load. */
  leadsIntoMemory(path: string): boolean
}

const timerTool = /^(ScheduleWakeup|CronCreate|(mcp__.*__)?send_later)$/
const editTool = /^(Edit|MultiEdit|Write|NotebookEdit|apply_patch)$/
const shellTool = /^(Bash|Monitor)$/
const publishTool = /^mcp__.*__(merge_pull_request|push_files)$/
const subagentTool = /^(Agent|Task)$/
const elsewhereTool = /^(EnterWorktree|ExitWorktree|SendMessage|Workflow)$/
const triggerReads: unknown[] = ['list', 'get', 'list_runs', 'get_run_log']

const policy = {
  timer:
    'Only the watcher keeps time: a session never arms a timer, a wake-up or a scheduled run. Finish the work now, or report what is left.',
  publish:
    'Only the watcher pushes and merges, after a witness has seen the work. Leave it on your branch and run `shiftledger report done`.',
  'mind-edit':
    'Only the watcher writes to the Mind. Edit the code in your own worktree, and propose a task with `shiftledger report draft`.',
  elsewhere:
    'A session works in the folder that it was given, alone or with plain subagents: no other worktree, remote agent, workflow or message to another session. Do the work here.',
  'memory-edit':
    'Nothing passes from this session to another but its commit. Say what is worth keeping with `shiftledger report note`.',
  unreadable: 'This tool call could not be checked, so it is refused.',
}

const byPolicy = (code: keyof typeof policy): Refusal => ({ code, reason: policy[code] })

function refuseScript(script: unknown, { isAutomation }: ToolContext): Refusal | undefined {
  if (typeof script !== 'string') return byPolicy('unreadable')
  const effect = shellEffects(script).find((found) => found === 'timer' || !isAutomation)
  return effect && byPolicy(effect)
}

function editedPaths({ tool, input }: ToolCall): string[] | undefined {
  const text = tool === 'apply_patch' ? input.command : (input.file_path ?? input.notebook_path)
  if (typeof text !== 'string') return undefined
  if (tool !== 'apply_patch') return [text]
  return [...text.matchAll(/^\s*\*\*\* (?:\w+ File|Move to): (.+)$/gm)].map(([, path = '']) => path.trim())
}

function refuseEdit(paths: string[] | undefined, context: ToolContext): Refusal | undefined {
  if (!paths) return byPolicy('unreadable')
  if (paths.some(context.leadsIntoMind)) return byPolicy('mind-edit')
  return paths.some(context.leadsIntoMemory) ? byPolicy('memory-edit') : undefined
}

function refuseUnknownTool(tool: string, { allowed }: ToolContext): Refusal | undefined {
  // An MCP server is there because the person installed it. An agent's own tools change with every release.
  if (harmlessTools.has(tool) || tool.startsWith('mcp__') || allowed.includes(tool)) return undefined
  const reason = `The tool ${tool} is not known to be safe unattended. Do without it: only a person can allow it, by naming it in the agent's \`allowed_tools\`.`
  return { code: 'unknown-tool', reason }
}

/** Why a session may not make this call, or undefined when it may. */
export function refuseTool(call: ToolCall, context: ToolContext): Refusal | undefined {
  const { tool, input } = call
  if (timerTool.test(tool)) return byPolicy('timer')
  if (tool === 'RemoteTrigger') return triggerReads.includes(input.action) ? undefined : byPolicy('timer')
  if (tool === 'Monitor' && input.command === undefined) return undefined
  if (shellTool.test(tool)) return refuseScript(input.command, context)
  if (elsewhereTool.test(tool)) return byPolicy('elsewhere')
  if (subagentTool.test(tool)) return input.isolation ? byPolicy('elsewhere') : undefined
  if (publishTool.test(tool)) return context.isAutomation ? undefined : byPolicy('publish')
  if (editTool.test(tool)) return context.isAutomation ? undefined : refuseEdit(editedPaths(call), context)
  return refuseUnknownTool(tool, context)
}
