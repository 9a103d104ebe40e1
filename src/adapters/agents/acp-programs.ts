// What the protocol leaves to each program.

/**
 * The rules see only the calls that an agent asks about, and OpenCode asks about none unless it is told to. It never
 * passes on what a subagent asks, which would wait for ever, so it gets none.
 */
export const askingEnv = {
  OPENCODE_PERMISSION: JSON.stringify({ bash: { '*': 'ask' }, edit: { '*': 'ask' }, task: 'deny' }),
}
