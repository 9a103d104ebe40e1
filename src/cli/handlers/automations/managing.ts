import { type Automation, showAutomation } from '../../../commands/automations/list.js'
import { removeAutomation, setEnabled, setShared } from '../../../commands/automations/manage.js'
import { printable, shortTime } from '../../../projections/text.js'
import type { Handler, Reply } from '../../command.js'
import { subjectOf, timerAdvice } from '../../find/automation.js'
import { warn } from '../../output.js'
import { requirePerson } from '../../person.js'
import { troublesOf } from '../../views/automations.js'

function replyOf(automation: Automation, lines: string[], ok = true): Reply {
  return { json: { ok, ...automation }, text: [...lines, ...troublesOf(automation)].join('\n'), exitCode: ok ? 0 : 1 }
}

export const enable: Handler = async (call) => {
  requirePerson('enable an automation')
  const { world, mind, slug } = await subjectOf(call)
  await setEnabled(world, mind, slug, true)
  const automation = await showAutomation(world, mind, slug)
  const { next } = automation
  const when = next
    ? [`It is next due at ${shortTime(next)}.`, ...(await timerAdvice(world, mind))]
    : ['It has no schedule.']
  return replyOf(automation, [`Enabled ${slug}.`, ...when])
}

export const disable: Handler = async (call) => {
  requirePerson('disable an automation')
  const { world, mind, slug } = await subjectOf(call)
  await setEnabled(world, mind, slug, false)
  const automation = await showAutomation(world, mind, slug)
  return replyOf(automation, [`Disabled ${slug}.${automation.state === 'running' ? ' Its live run goes on.' : ''}`])
}

export const share: Handler = async (call) => {
  requirePerson('share an automation')
  const { world, mind, slug } = await subjectOf(call)
  await setShared(world, mind, slug, true)
  const automation = await showAutomation(world, mind, slug)
  const done = [
    `${slug} is shared: git now sees its manifest, its history and every output, past ones too.`,
    'Commit them to publish them. Each other machine needs an approval of its own.',
  ]
  const ok = automation.sharing === 'shared'
  return replyOf(automation, ok ? done : [], ok)
}

export const unshare: Handler = async (call) => {
  requirePerson('unshare an automation')
  const { world, mind, slug } = await subjectOf(call)
  await setShared(world, mind, slug, false)
  const automation = await showAutomation(world, mind, slug)
  const warning = 'Git’s history keeps whatever was pushed, and so does every clone. This takes none of it back.'
  warn(warning)
  const reply = replyOf(automation, [`${slug} is marked private, and git ignores its new files.`])
  return { ...reply, json: { ok: true, ...automation, warning } }
}

export const remove: Handler = async (call) => {
  requirePerson('remove an automation')
  const { world, mind, slug } = await subjectOf(call)
  const { path, kept } = await removeAutomation(world, mind, slug)
  const text = printable(`Removed ${path} and its approval. Its outputs stay, and a copy of it is at ${kept}`)
  return { json: { ok: true, slug, path, kept }, text }
}
