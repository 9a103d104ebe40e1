import { folded, nearest } from '../spelling.js'

/** Keys that hold a shift back. Overlooking one would grant more than the person meant. */
const limitKeys = [
  'max-workers',
  'max-sessions',
  'merge-cap',
  'token-budget',
  'cost-budget',
  'review-minutes',
  'ral-allowance',
  'exclude',
  'shadow',
] as const

const proseKeys = ['goals', 'heart-ack', 'expected-effects'] as const

export const keys = [
  ...limitKeys,
  ...proseKeys,
  'dispatched',
  'review-at',
  'issue',
  'packet',
  'review-minutes-actual',
  'brief',
  'tasks',
  'backlog',
  'scoped',
  'lanes',
  'stack',
  'worker-mode',
  'worker-backend',
] as const
export type Key = (typeof keys)[number]

/** The keys that mean something only under another. */
export const subkeys: Partial<Record<Key, readonly string[]>> = {
  scoped: ['epics', 'tags', 'tiers'],
  exclude: ['paths', 'epics', 'tags'],
  'ral-allowance': ['packets', 'partition', 'cpu-hours'],
}

const byFoldedName = new Map(keys.map((key) => [folded(key), key]))

export function keyNamed(name: string): Key | undefined {
  return byFoldedName.get(folded(name))
}

export const isLimitKey = (key: Key | undefined): boolean => limitKeys.some((each) => each === key)
export const isProseKey = (key: Key | undefined): boolean => proseKeys.some((each) => each === key)
export const isListKey = (key: Key | undefined): boolean =>
  isProseKey(key) || key === 'tasks' || key === 'lanes' || key === 'exclude'

const capsBySubject: [RegExp, Key][] = [
  [/^merges?$/, 'merge-cap'],
  [/^(?:workers?|concurrency|parallel)$/, 'max-workers'],
  [/^sessions?$/, 'max-sessions'],
  [/^(?:tokens?(?:budget)?|budget(?:tokens?)?)$/, 'token-budget'],
  [/^(?:budget)?(?:costs?|dollars?|usd|spend(?:ing)?)(?:budget|usd)?$/, 'cost-budget'],
]

/** The limit that an unknown key was meant to set, by a slip (`merge-capp`) or in other words (`max-merges`). */
export function meantLimit({ key, value }: { key: string; value: string }): Key | undefined {
  const slip = nearest(key, keys)
  if (isLimitKey(slip)) return slip
  const subject = folded(key).replace(/max(?:imum)?|cap|limit/g, '')
  if (subject === folded(key) && !/^\$?\d/.test(value)) return undefined
  if (subject === 'budget' && value.includes('$')) return 'cost-budget'
  return capsBySubject.find(([pattern]) => pattern.test(subject))?.[1]
}
