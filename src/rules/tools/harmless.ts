const ofClaudeCode = `Read Glob Grep LSP WebFetch WebSearch ToolSearch Skill ListMcpResourcesTool ReadMcpResourceTool
  TodoWrite TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell
  ListAgents SubagentHandback ReportFindings StructuredOutput CronList CronDelete`

// Codex joins a namespace and a name with nothing between.
const ofCodex = `view_image write_stdin update_plan list_mcp_resources list_mcp_resource_templates read_mcp_resource
  list_agent_models clocksleep clockcurr_time spawn_agent collaborationspawn_agent collaborationwait_agent
  collaborationsend_message collaborationfollowup_task collaborationinterrupt_agent collaborationlist_agents`

/** The tools that only read, or act within the session, whatever their input. */
export const harmlessTools: ReadonlySet<string> = new Set(`${ofClaudeCode} ${ofCodex}`.split(/\s+/))
