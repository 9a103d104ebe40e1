import type { Handler } from '../command.js'
import { preToolUse } from '../hooks/pre-tool-use.js'
import { report } from '../report.js'

/** Reached only when a flag comes before the word `report`. */
export const reportHandler: Handler = async ({ args, options }) => ({
  json: undefined,
  text: '',
  exitCode: await report([...(options.json ? ['--json'] : []), '--', ...args]),
})

export const preToolUseHandler: Handler = async () => {
  const exitCode = await preToolUse()
  return { json: { allowed: exitCode === 0 }, text: '', exitCode }
}
