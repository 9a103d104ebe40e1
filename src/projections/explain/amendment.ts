import type { Brief } from '../../events/brief.js'
import { kebabCase } from '../../text/names.js'

type BriefKey = keyof Brief

/** The keys of a brief that decide whether a task is in the plan. */
export const planKeys: BriefKey[] = ['tasks', 'backlog', 'scoped', 'exclude', 'lanes', 'reviewMinutes', 'stack']

const keysByCode = new Map<string, BriefKey[]>([
  ['max-workers', ['maxWorkers']],
  ['max-sessions', ['maxSessions']],
  ['token-budget', ['tokenBudget']],
  ['cost-budget', ['costBudget']],
  ['unknown-cost', ['costBudget']],
  ['merge-cap', ['mergeCap']],
  ['heart', ['heartAck', 'expectedEffects']],
  ['expired', ['dispatched', 'reviewAt']],
  ['shadow', ['shadow']],
  ['no-agent', ['workerBackend']],
])

/** The keys of a brief that a refusal with this code was judged by. */
export function keysBehind(code: string | undefined): BriefKey[] {
  return keysByCode.get(code ?? '') ?? []
}

export function changedKeys(before: Brief, after: Brief): BriefKey[] {
  const keys = Object.keys({ ...before, ...after }) as BriefKey[]
  return keys.filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key]))
}

export function describeAmendment(before: Brief, after: Brief): string {
  const changes = changedKeys(before, after).map((key) => {
    const name = kebabCase(key)
    const [from, to] = [before[key] ?? 'none', after[key] ?? 'none']
    return typeof to === 'object' || typeof from === 'object' ? `${name} changed` : `${name} from ${from} to ${to}`
  })
  return `The brief was amended: ${changes.join(', ')}`
}
