import { grantApproval, propose } from '../../../commands/automations/approve.js'
import { keepPrivate } from '../../../commands/automations/privacy.js'
import { findAutomation } from '../../../commands/automations/survey.js'
import { Failure } from '../../../failure.js'
import { automationCommand } from '../../../projections/command-line.js'
import type { Handler } from '../../command.js'
import { openDialogue } from '../../dialogue.js'
import { subjectOf, timerAdvice } from '../../find/automation.js'
import { requirePerson } from '../../person.js'
import { approvalView } from '../../views/approval.js'

async function agrees(): Promise<boolean> {
  const dialogue = openDialogue(process.stderr)
  const answer = await dialogue.ask('Approve this? [y/N]')
  dialogue.close()
  return /^y(?:es)?$/i.test(answer ?? '')
}

export const handler: Handler = async (call) => {
  requirePerson('approve an automation')
  const { world, mind, slug } = await subjectOf(call)
  const candidate = await findAutomation(world, mind, slug)
  // It may be written by hand, and this the first look at it.
  await keepPrivate(world, candidate)
  const proposal = await propose(world, candidate)
  const { fields, isNews, found } = proposal
  const json = { ok: true, slug, changed: isNews, fields }
  if (!isNews) return { json, text: `${slug} is approved as it stands.` }
  const view = approvalView(proposal)
  if (!call.options.yes) {
    process.stderr.write(`${view}\n\n`)
    const mend = `There is no terminal to ask in. To approve this, run \`${automationCommand('approve', slug)} --yes\`.`
    if (!process.stdin.isTTY) throw new Failure('unconfirmed', mend, { fields })
    if (!(await agrees())) throw new Failure('declined', `${slug} was not approved.`)
  }
  await grantApproval(world, proposal)
  const advice = found.manifest.schedule ? await timerAdvice(world, mind) : []
  return {
    json,
    text: [...(call.options.yes ? [view, ''] : []), `Approved ${slug} on this machine.`, ...advice].join('\n'),
  }
}
