import { duplicatesIn, duplicateWarning } from '../../attention/commands/duplicates.js'
import { decideProposals } from '../../attention/commands/proposals.js'
import { draftsNamed, draftsOf, type ListedDraft, otherDrafts } from '../../commands/review/find-drafts.js'
import type { Outcome } from '../../commands/review/request.js'
import { decideDrafts } from '../../commands/review/verdicts.js'
import type { ShiftContext } from '../../commands/shift/context.js'
import { oneLine } from '../../text/printable.js'
import type { Call, Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { mindFor } from '../find/mind.js'
import { recentContexts } from '../find/shift.js'
import { textOption } from '../options.js'
import { outcomeReply } from '../output.js'
import { columns, paint } from '../views/layout.js'

const noneWaiting = 'No draft is waiting.'

async function draftsFor(call: Call, contexts: ShiftContext[]): Promise<ListedDraft[]> {
  const filed = await draftsOf(contexts)
  if (textOption(call, 'shift')) return filed
  return [...filed, ...(await otherDrafts(await call.ports(), await mindFor(call), filed))]
}

export const list: Handler = async (call) => {
  const contexts = await recentContexts(call)
  const waiting = (await draftsFor(call, contexts)).filter(({ approved }) => approved === null)
  if (waiting.length === 0) return { json: { drafts: [] }, text: noneWaiting }
  const duplicatesOf = await duplicatesIn(await call.ports(), contexts[0]?.mind ?? (await mindFor(call)))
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
    const contexts = await recentContexts(call)
    const chosen = draftsNamed(await draftsFor(call, contexts), call.args)
    const outcomes: Outcome[] = []
    for (const context of contexts) {
      const names = chosen.filter(({ slot }) => slot === context.claim.slot).map(({ name }) => name)
      if (names.length > 0) outcomes.push(await decideDrafts(context, names, approved))
    }
    const others = chosen.filter(({ slot }) => slot === null).map(({ name }) => name)
    if (others.length > 0)
      outcomes.push(await decideProposals(await call.ports(), await mindFor(call), others, approved))
    const message = outcomes.map((outcome) => outcome.message).join('\n') || noneWaiting
    const drafts = chosen.map(({ slot, name }) => ({ slot, name }))
    return outcomeReply({ changed: outcomes.some(({ changed }) => changed), message }, { drafts })
  }
}

export const approve = deciding(true)
export const reject = deciding(false)
