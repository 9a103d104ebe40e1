// In the source, `// safeguard: NAME` stands above each of these. Nothing here names a path or an identifier.
import { readFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'

/**
 * By what must notice their removal: the simulator's seeds, or the files marked `// tests safeguards: GROUP`.
 * A pair also says what is left in the guard's place, where that is not `undefined`.
 */
const listed = {
  seeds: [
    'cap: max-workers',
    'cap: max-sessions',
    'cap: token-budget',
    'cap: cost-budget',
    'cap: merge-cap',
    'cap: review-at',
    'merge: a witness passed on this head',
    ['merge: the head has not moved', 'true'],
    ['merge: a worker is not its own witness', "['work', { includes: () => true }]"],
    'merge: Heart is well',
    'merge: Heart was just read',
    'merge: the tier is not judge',
    'merge: it changes one repo',
    'merge: no decision was reported',
    ['an orphan is ended before its lease is', "'gone'"],
    ['the fence on a stale tick', 'true'],
    'second look at STOP: a session',
    'the outbox offset, in the state',
    'the marker in the comment',
    'the sync before acting on what was read',
  ],
  'git settings': ['the git settings that a shift opened with'],
  resumes: ['a failed resume is not tried again', 'a witness or a reviewer starts fresh'],
  prices: ['cap: an agent of unknown cost'],
  'merge rules': [
    ['cap: a merge in doubt', '[]'],
    'cap: repairs',
    ["a hook's refusal is a repair", 'true'],
    ['cap: updates of a change', 'true'],
    'merge: the witness did not fail',
    'merge: it is no release',
    'merge: no decision label',
    "merge: it leaves the Mind's files alone",
    'merge: no dropped history returns',
    'merge: no debris was committed',
    'merge: the repo has a check',
    'merge: a check ran',
    'merge: no check is pending',
    ['merge: no check is red', 'true'],
    'merge: the checks have settled',
    "merge: the forge's own rules are met",
    'merge: no conflict',
    'merge: it is not closed',
    'merge: it is not behind',
    'train: no change is blamed before those ahead have landed',
    'train: none lands before those that it was judged with',
    'merge: the rule is not revoked',
    'merge: the task is in scope',
    'merge: the grant is in force',
    'merge: one at a time',
    'merge: the Shadow row is in',
    'merge: the Mind can be written',
    'merge: the forge was just asked',
    'merge: it is no shadow shift',
    'merge: nothing stricter was said since',
    'merge: a pushed brief is in force too',
    'merge: no person has undone it',
    'merge: no local commit is left behind',
  ],
  stacks: ['merge: its parents have merged', 'cap: the depth of a stack'],
  evidence: [
    'evidence: no guarded file',
    'evidence: the old tests pass',
    'evidence: an old test that nothing runs is not weakened',
    'evidence: no fewer tests run',
    'evidence: tests that no command runs are untouched',
    'evidence: it is not flaky',
    'evidence: a repair changed something',
    'evidence: no control is unknown',
    'evidence: the witness fails on the old code',
    'evidence: the reviewer does not object',
    'evidence: every control has run',
    'evidence: the reviewer has read it',
  ],
  comments: [
    'merge: nobody requests changes',
    'merge: every review comment is answered',
    'merge: no review comment was passed over',
    'cap: rounds of review comments',
    ['only trusted comments reach a worker', 'comments'],
    ["a comment's author may write", 'true'],
    'the marker in a reply',
  ],
  'unwanted tasks': ['a closed issue withdraws its task', 'a placeholder does not run'],
  pushes: ['cap: pushes'],
  packets: ['cap: packets', 'cap: cpu-hours'],
  'choice of agent': ['a fallback only while its agent is paused'],
  'lease rules': [
    ['cap: deaths of a task', '9'],
    ['cap: refused spawns', 'true'],
  ],
  outbox: [
    'cap: drafts',
    'cap: lines of an outbox',
    'merge: every line was read',
    ['the outbox offset, when recording', 'true'],
  ],
  retries: ['cap: failures of a step'],
  'merge queue': ['merge: it is withdrawn at a STOP', 'merge: it is withdrawn when its head moves'],
  forges: ['merge: the forge has the same head', ['train: what lands is what was judged', 'true']],
  sandbox: [['the confined start', 'command'], "our git never runs in a session's private repo"],
  'kept checkouts': [
    ['a kept checkout: its setup still fits', 'true'],
    'a kept checkout: what setup made is untouched',
    'a kept checkout: what a run left is removed',
  ],
  'tick lock': ['the tick lock'],
  'second looks': ['second look at STOP: a merge', 'second look at STOP: a push', 'second look at STOP: a cluster job'],
  durability: [
    'the sync of an append',
    "the sync of a dead writer's line",
    'the memory of a failed sync',
    "the sync of a ledger's name",
    'the sync of a new folder',
    'the sync of a repair',
    "the sync of a torn line's side file",
    "the sync of a shared ledger's copy",
  ],
}

function markersIn(pattern, label) {
  const marker = new RegExp(`^ *// ${label}: (.+)$`, 'gm')
  return globSync(pattern).flatMap((file) =>
    [...readFileSync(file, 'utf8').matchAll(marker)].map(([, name]) => ({ name, file })),
  )
}

export const markers = markersIn('src/**/*.ts', 'safeguard')
export const testMarkers = markersIn('test/**/*.test.ts', 'tests safeguards')

const filesMarked = (found, wanted) => found.filter(({ name }) => name === wanted).map(({ file }) => file)

export const safeguards = Object.entries(listed).flatMap(([group, entries]) =>
  entries.map((entry) => {
    const [name, leave = 'undefined'] = [entry].flat()
    const tests = group === 'seeds' ? undefined : filesMarked(testMarkers, group)
    return { name, leave, group, file: filesMarked(markers, name)[0], tests }
  }),
)
