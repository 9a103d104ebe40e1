import { second } from '../../limits.js'
import type { AgentVersion } from '../ports/agents.js'
import { run } from '../run.js'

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
