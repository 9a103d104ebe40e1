import { type Check, type CheckGroup, type DoctorContext, warning } from '../../commands/doctor/check.js'
import { isGone } from '../../commands/shift/tick-lock.js'
import { commandLine, shellWord } from '../../text/shell.js'
import { shortTime } from '../../text/wording.js'
import { inboxNow } from './context.js'

async function hookChecks({ ports }: DoctorContext): Promise<Check[]> {
  return (await ports.attention.hookFailures()).map(({ file, text }) => ({
    name: 'hook',
    ...warning(
      `session-start failed ${text}\nIts next sound run there clears this, as does \`rm ${shellWord(file)}\`.`,
    ),
  }))
}

async function chainChecks({ ports, mind }: DoctorContext): Promise<Check[]> {
  const checks: Check[] = []
  for (const [chain, { startedAt, holder, ended }] of (await inboxNow(ports, mind)).chains) {
    const faults =
      ended?.steps.flatMap(({ step, outcome, detail }) => (outcome === 'failed' ? `${step}: ${detail}` : [])) ?? []
    if (!ended && (await isGone(ports, holder))) faults.push('it was cut short')
    const again = commandLine(...(chain === 'idle' ? [chain] : ['phase', chain]), '--force')
    const message = `it failed at ${shortTime(startedAt)}; ${faults.join('; ')}\nMend that, then run \`${again}\`.`
    if (faults.length > 0) checks.push({ name: chain, ...warning(message) })
  }
  return checks
}

/** Hooks and chains fail with nobody looking. They are named only when they have, and no night depends on them. */
export const checkAttention: CheckGroup = async (context) => [
  ...(await hookChecks(context)),
  ...(await chainChecks(context)),
]
