import { isoTime } from '../text/wording.js'

/** What "the Mind" means in a repo that also holds code. */
export const mindPaths = [
  'shiftledger.yaml',
  'batches',
  'draft',
  'active',
  'complete',
  'autonomy_log.md',
  'automations',
] as const

export function isMindFile(pathFromRoot: string): boolean {
  return mindPaths.some((path) => pathFromRoot === path || pathFromRoot.startsWith(`${path}/`))
}

/** Today's slot, or the first one after `latest` when that would not sort last. */
export function slotAfter(latest: string | undefined, now: number): string {
  const today = `${isoTime(now).slice(0, 10)}-${new Date(now).getUTCHours() < 12 ? 'am' : 'pm'}`
  if (latest === undefined || today > latest) return today
  // Slots sort as text, where 10 comes before 9.
  const [, stem, turn] = latest.match(/^(.*)-([2-8])$/) ?? []
  return stem === undefined ? `${latest}-2` : `${stem}-${Number(turn) + 1}`
}
