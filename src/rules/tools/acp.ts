import type { Refusal } from '../../events/refusals.js'
import { shellWord } from '../../text/shell.js'
import { refuseTool, type ToolContext } from './policy.js'

/** A tool call as the Agent Client Protocol describes it: by what kind of thing it does, and seldom by a tool's name. */
export interface AcpCall {
  kind: string
  /** The tool's own name, or else the title that the call began with. */
  name: string
  title: string
  input: Record<string, unknown>
  paths: string[]
}

const harmlessKinds = ['read', 'search', 'think', 'fetch']
const editKinds = ['edit', 'delete', 'move']

/** Some agents give a command only as its call's title. */
export function scriptOf({ input, title }: Pick<AcpCall, 'input' | 'title'>): string {
  const command = input.command ?? input.cmd
  if (Array.isArray(command)) return command.map((word) => shellWord(String(word))).join(' ')
  return typeof command === 'string' ? command : title
}

function refuseKind(call: AcpCall, context: ToolContext): Refusal | undefined {
  if (call.kind === 'execute')
    return refuseTool({ tool: 'Bash', input: { command: scriptOf(call) || undefined } }, context)
  if (!editKinds.includes(call.kind)) return undefined
  const paths = call.paths.length > 0 ? call.paths : [undefined]
  return paths.map((path) => refuseTool({ tool: 'Write', input: { file_path: path } }, context)).find(Boolean)
}

/** The hook's rules, for a call that an ACP agent asks permission for. */
export function refuseAcpCall(call: AcpCall, context: ToolContext): Refusal | undefined {
  const byName = refuseTool({ tool: call.name, input: call.input }, context)
  if (![...harmlessKinds, ...editKinds, 'execute'].includes(call.kind)) return byName
  // Its kind makes up for a name or an input that the hook does not know.
  const isForeign = byName?.code === 'unknown-tool' || byName?.code === 'unreadable'
  return refuseKind(call, context) ?? (isForeign ? undefined : byName)
}
