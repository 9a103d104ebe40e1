import { appendFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Handler, Reply } from '../../cli/command.js'
import { requirePerson } from '../../cli/dialogue.js'
import { mindRootOf } from '../../cli/find/mind.js'
import { textOption } from '../../cli/options.js'
import { warn } from '../../cli/output.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { oneLine, printable } from '../../text/printable.js'
import { plural, shortTime } from '../../text/wording.js'
import { learn as record } from '../commands/edit-manifest.js'
import { lessonsFile } from '../commands/lessons.js'
import { type Automation, showAutomation } from '../commands/list.js'
import { removeAutomation, setEnabled, setShared } from '../commands/manage.js'
import { slugNamed, subjectOf, timerAdvice } from './find.js'
import { patternView, troublesOf } from './views.js'

function replyOf(automation: Automation, lines: string[], ok = true): Reply {
  return { json: { ok, ...automation }, text: [...lines, ...troublesOf(automation)].join('\n'), exitCode: ok ? 0 : 1 }
}

export const enable: Handler = async (call) => {
  requirePerson('enable an automation')
  const { ports, mind, slug } = await subjectOf(call)
  await setEnabled(ports, mind, slug, true)
  const automation = await showAutomation(ports, mind, slug)
  const { next } = automation
  const when = next
    ? [`It is next due at ${shortTime(next)}.`, ...(await timerAdvice(ports, mind))]
    : ['It has no schedule.']
  return replyOf(automation, [`Enabled ${slug}.`, ...when])
}

export const disable: Handler = async (call) => {
  requirePerson('disable an automation')
  const { ports, mind, slug } = await subjectOf(call)
  await setEnabled(ports, mind, slug, false)
  const automation = await showAutomation(ports, mind, slug)
  return replyOf(automation, [`Disabled ${slug}.${automation.state === 'running' ? ' Its live run goes on.' : ''}`])
}

export const share: Handler = async (call) => {
  requirePerson('share an automation')
  const { ports, mind, slug } = await subjectOf(call)
  await setShared(ports, mind, slug, true)
  const automation = await showAutomation(ports, mind, slug)
  const done = [
    `${slug} is shared: git now sees its manifest, its history and every output, past ones too.`,
    'Commit them to publish them. Each other machine needs an approval of its own.',
  ]
  const ok = automation.sharing === 'shared'
  return replyOf(automation, ok ? done : [], ok)
}

export const unshare: Handler = async (call) => {
  requirePerson('unshare an automation')
  const { ports, mind, slug } = await subjectOf(call)
  await setShared(ports, mind, slug, false)
  const automation = await showAutomation(ports, mind, slug)
  const warning = 'Git’s history keeps whatever was pushed, and so does every clone. This takes none of it back.'
  warn(warning)
  const reply = replyOf(automation, [`${slug} is marked private, and git ignores its new files.`])
  return { ...reply, json: { ok: true, ...automation, warning } }
}

export const remove: Handler = async (call) => {
  requirePerson('remove an automation')
  const { ports, mind, slug } = await subjectOf(call)
  const { path, kept } = await removeAutomation(ports, mind, slug)
  const text = printable(`Removed ${path} and its approval. Its outputs stay, and a copy of it is at ${kept}`)
  return { json: { ok: true, slug, path, kept }, text }
}

export const learn: Handler = async (call) => {
  const [slug, lesson, playbook] = [
    slugNamed(call),
    oneLine(call.args.slice(1).join(' ')),
    textOption(call, 'playbook'),
  ]
  if (process.env.SHIFTLEDGER_AUTOMATION !== slug)
    requirePerson('write the pattern of an automation that it is not running')
  if (lesson === '' && playbook === undefined) throw new Failure('usage', 'Give a lesson, or a new --playbook.')
  const { SHIFTLEDGER_HANDOVER: handover } = process.env
  if (handover) {
    await appendFile(join(handover, lessonsFile), `${JSON.stringify({ lesson, playbook })}\n`)
    return { json: { ok: true, slug }, text: `${slug} learns this when the run ends.` }
  }
  // With no look at the ledger, which a sandboxed run cannot open.
  const ports = await call.ports()
  const learned = await record(ports, ports.mind(await mindRootOf(call), null), slug, { lesson, playbook })
  if (lesson.length > limits.lessonChars) warn(`The lesson was cut to ${plural(limits.lessonChars, 'character')}.`)
  if (playbook && playbook.length > limits.playbookChars)
    warn(`The playbook was cut to ${plural(limits.playbookChars, 'character')}.`)
  const kept = `${plural(learned.lessons.length, 'lesson')} (the newest ${limits.lessons} are kept)`
  return {
    json: { ok: true, slug, ...learned },
    text: `${slug} now has ${learned.playbook ? 'a playbook and ' : ''}${kept}.`,
  }
}

export const pattern: Handler = async (call) => {
  const { ports, mind, slug } = await subjectOf(call)
  const { manifest, blocked } = await showAutomation(ports, mind, slug)
  if (!manifest) throw new Failure('broken', blocked?.reason ?? slug)
  const { pattern, learning } = manifest
  const lines = [...patternView(pattern), ...(learning ? [] : ['Learning is off, so no run reads this.'])]
  return { json: { slug, learning, ...pattern }, text: lines.join('\n') }
}
