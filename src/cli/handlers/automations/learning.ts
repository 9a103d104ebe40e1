import { learn as record } from '../../../commands/automations/edit-manifest.js'
import { showAutomation } from '../../../commands/automations/list.js'
import { Failure } from '../../../failure.js'
import { limits } from '../../../limits.js'
import { oneLine, plural } from '../../../projections/text.js'
import type { Handler } from '../../command.js'
import { slugNamed, subjectOf } from '../../find/automation.js'
import { mindRootOf } from '../../find/mind.js'
import { textOption } from '../../options.js'
import { warn } from '../../output.js'
import { requirePerson } from '../../person.js'
import { patternView } from '../../views/automations.js'

export const learn: Handler = async (call) => {
  const [slug, lesson, playbook] = [
    slugNamed(call),
    oneLine(call.args.slice(1).join(' ')),
    textOption(call, 'playbook'),
  ]
  if (process.env.SHIFTLEDGER_AUTOMATION !== slug)
    requirePerson('write the pattern of an automation that it is not running')
  if (lesson === '' && playbook === undefined) throw new Failure('usage', 'Give a lesson, or a new --playbook.')
  // With no look at the ledger, which a sandboxed run cannot open.
  const world = await call.world()
  const learned = await record(world, world.mind(await mindRootOf(call), null), slug, { lesson, playbook })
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
  const { world, mind, slug } = await subjectOf(call)
  const { manifest, blocked } = await showAutomation(world, mind, slug)
  if (!manifest) throw new Failure('broken', blocked?.reason ?? slug)
  const { pattern, learning } = manifest
  const lines = [...patternView(pattern), ...(learning ? [] : ['Learning is off, so no run reads this.'])]
  return { json: { slug, learning, ...pattern }, text: lines.join('\n') }
}
