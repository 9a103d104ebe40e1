import { commandLine } from '../../projections/command-line.js'
import { shellWord, shortTime } from '../../projections/text.js'
import { deskNow } from '../attention/desk.js'
import { isGone } from '../shift/turn.js'
import { type Check, type Family, type Night, warning } from './check.js'

async function hookChecks({ world }: Night): Promise<Check[]> {
  return (await world.attention.hookFailures()).map(({ file, text }) => ({
    name: 'hook',
    ...warning(
      `session-start failed ${text}\nIts next sound run there clears this, as does \`rm ${shellWord(file)}\`.`,
    ),
  }))
}

async function chainChecks({ world, mind }: Night): Promise<Check[]> {
  const checks: Check[] = []
  for (const [chain, { startedAt, holder, ended }] of (await deskNow(world, mind)).chains) {
    const faults =
      ended?.steps.flatMap(({ step, outcome, detail }) => (outcome === 'failed' ? `${step}: ${detail}` : [])) ?? []
    if (!ended && (await isGone(world, holder))) faults.push('it was cut short')
    const again = commandLine(...(chain === 'idle' ? [chain] : ['phase', chain]), '--force')
    const message = `it failed at ${shortTime(startedAt)}; ${faults.join('; ')}\nMend that, then run \`${again}\`.`
    if (faults.length > 0) checks.push({ name: chain, ...warning(message) })
  }
  return checks
}

/** Hooks and chains fail with nobody looking. They are named only when they have, and no night depends on them. */
export const checkAttention: Family = async (night) => [...(await hookChecks(night)), ...(await chainChecks(night))]
