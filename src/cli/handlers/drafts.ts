import { decideProposals } from '../../commands/attention/decide-proposal.js'
import type { Handle } from '../../commands/handle.js'
import { duplicatesIn, duplicateWarning } from '../../commands/recall/duplicates.js'
import { draftsNamed, draftsOf, type ListedDraft, otherDrafts } from '../../commands/review/find-drafts.js'
import type { Outcome } from '../../commands/review/request.js'
import { decideDrafts } from '../../commands/review/verdicts.js'
import { oneLine } from '../../projections/text.js'
import type { Call, Handler } from '../command.js'
import { mindFor } from '../find/mind.js'
import { recentHandles } from '../find/shift.js'
import { textOption } from '../options.js'
import { outcomeReply } from '../output.js'
import { requirePerson } from '../person.js'
import { columns, paint } from '../views/layout.js'

const noneWaiting = 'No draft is waiting.'

async function draftsFor(call: Call, handles: Handle[]): Promise<ListedDraft[]> {
  const filed = await draftsOf(handles)
  if (textOption(call, 'shift')) return filed
  return [...filed, ...(await otherDrafts(await call.world(), await mindFor(call), filed))]
}

export const list: Handler = async (call) => {
  const handles = await recentHandles(call)
  const waiting = (await draftsFor(call, handles)).filter(({ approved }) => approved === null)
  if (waiting.length === 0) return { json: { drafts: [] }, text: noneWaiting }
  const duplicatesOf = await duplicatesIn(await call.world(), handles[0]?.mind ?? (await mindFor(call)))
  const drafts = waiting.map(({ slot, name, task, path, line: { kind, ...line } }) => {
    const duplicates = duplicatesOf({ title: line.title, text: line.text ?? '', path })
    return { slot, name, task, path, ...line, duplicates }
  })
  const rows = drafts.flatMap(({ name, slot, task, title, duplicates }) => [
    [oneLine(name), paint.dim(oneLine(slot ? `${slot}, ${task}` : 'in the Mind')), oneLine(title)],
    ...duplicates.map((duplicate) => ['', '', duplicateWarning(duplicate)]),
  ])
  const next = '`shiftledger drafts approve` approves them all; name some to approve or reject only those.'
  return { json: { drafts }, text: [...columns(rows), next].join('\n') }
}

function deciding(approved: boolean): Handler {
  return async (call) => {
    requirePerson('judge a draft')
    const handles = await recentHandles(call)
    const chosen = draftsNamed(await draftsFor(call, handles), call.args)
    const outcomes: Outcome[] = []
    for (const handle of handles) {
      const names = chosen.filter(({ slot }) => slot === handle.claim.slot).map(({ name }) => name)
      if (names.length > 0) outcomes.push(await decideDrafts(handle, names, approved))
    }
    const others = chosen.filter(({ slot }) => slot === null).map(({ name }) => name)
    if (others.length > 0)
      outcomes.push(await decideProposals(await call.world(), await mindFor(call), others, approved))
    const message = outcomes.map((outcome) => outcome.message).join('\n') || noneWaiting
    const drafts = chosen.map(({ slot, name }) => ({ slot, name }))
    return outcomeReply({ changed: outcomes.some(({ changed }) => changed), message }, { drafts })
  }
}

export const approve = deciding(true)
export const reject = deciding(false)
