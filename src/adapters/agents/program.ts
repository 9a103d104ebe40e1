import type { AgentConfig } from '../../documents/config.js'
import { second } from '../../limits.js'
import { shellWord } from '../../text/shell.js'
import { selfCommand } from '../installation.js'
import type { AgentVersion } from '../ports/agents.js'
import { whyNotRunnable } from '../processes/program.js'
import { run } from '../run.js'
import { summary } from './transcript.js'

/** Asks an agent's executable whether it is logged in, by a subcommand that exits 1 when it is not. */
export async function whyNotLoggedIn(
  executable: string[],
  status: string[],
  mend: string,
): Promise<string | undefined> {
  const [program = ''] = executable
  const missing = await whyNotRunnable(program, process.cwd())
  if (missing !== undefined) return missing
  const { exitCode, error } = await run([...executable, ...status], { timeout: 30 * second })
  if (error === undefined) return undefined
  if (exitCode === 1) return `${program} is not logged in (${summary(error)}). ${mend}`
  return `"${[...executable, ...status].join(' ')}" failed: ${summary(error)}. Reinstall or update ${program}.`
}

/** Later patches of a tested release count as tested. An earlier one may lack a flag, and a new minor may change any. */
export function isWithin(tested: string, found: string): boolean {
  const series = tested.slice(0, tested.lastIndexOf('.') + 1)
  const patchOf = (version: string): number => Number(version.slice(series.length))
  return found.startsWith(series) && patchOf(found) >= patchOf(tested)
}

export async function versionOf(executable: string[], tested: string): Promise<AgentVersion> {
  const { stdout } = await run([...executable, '--version'], { timeout: 30 * second })
  const found = /\d+\.\d+\.\d+(-[\w.]+)?/.exec(stdout)?.[0]
  return { found, tested, isTested: found !== undefined && isWithin(tested, found) }
}

/** The PreToolUse hook, which Claude Code and Codex describe alike. */
export function toolHook({ allowedTools }: AgentConfig): { command: string; timeout: number; type: 'command' } {
  const names = allowedTools.map((rule) => rule.replace(/\(.*/s, '')).join(',')
  const hook = [...selfCommand, 'hook', 'pre-tool-use'].map(shellWord).join(' ')
  // Both let the tool run after any status but 2, and Codex also when no reason is given.
  const failure = `{ [ $? = 2 ] || echo 'shiftledger: its hook failed, so the call is refused.' >&2; exit 2; }`
  return {
    command: `SHIFTLEDGER_ALLOWED_TOOLS=${shellWord(names)} ${hook} || ${failure}`,
    timeout: 120,
    type: 'command',
  }
}
