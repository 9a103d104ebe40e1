import { finished } from 'node:stream/promises'
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js'
import * as z from 'zod'
import manifest from '../../../package.json' with { type: 'json' }
import type { Call, Handler } from '../command.js'
import { type ReadingTool, readingTools, reportTools } from '../mcp.js'
import { printed } from '../output.js'
import { sendLine } from '../report.js'

function answer(text: string): CallToolResult {
  return { content: [{ type: 'text', text }] }
}

async function read(call: Call, tool: ReadingTool, input: Record<string, string | undefined>): Promise<CallToolResult> {
  const args = Object.keys(tool.args).flatMap((name) => input[name] || [])
  const { json, text } = await (await tool.load()).handler({ ...call, args, options: { ...call.options } })
  return answer(tool.asText ? text : JSON.stringify(json))
}

export const handler: Handler = async (call) => {
  const server = new McpServer({ name: manifest.name, version: manifest.version })
  const { SHIFTLEDGER_OUTBOX: outbox, SHIFTLEDGER_ROLE: role } = process.env
  for (const { kind, description, fields } of outbox ? reportTools(role) : []) {
    const annotations = { destructiveHint: false, openWorldHint: false }
    server.registerTool(
      `report_${kind}`,
      { description, inputSchema: z.strictObject(fields), annotations },
      async (input) => {
        await sendLine({ ...input, kind })
        return answer('Sent.')
      },
    )
  }
  for (const tool of readingTools) {
    const { name, description, args } = tool
    const annotations = { readOnlyHint: true, openWorldHint: false }
    server.registerTool(name, { description, inputSchema: z.strictObject(args), annotations }, (input) =>
      read(call, tool, input),
    )
  }
  await server.connect(new StdioServerTransport())
  await finished(process.stdin)
  return printed
}
