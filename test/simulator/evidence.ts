// What is really so of a commit, and the sessions that find that out: the controls, the hunks and the reviewer.
import { hour, second } from '../../src/limits.js'
import { controlCommands } from '../../src/rules/evidence/controls.js'

const weakened = ['old.test.js']

/** Each way to hand in a change, besides the plain one, with the files that it shows. */
export const manners = {
  'extends an old test': { oldTests: weakened },
  'weakens an old test': { oldTests: weakened, weakened },
  'touches a guarded file': { guarded: [{ path: 'Makefile', why: 'it is a build file' }] },
  'proves nothing': { newTests: ['idle.test.js'] },
  'special-cases the test': {},
  'mends the base': {},
}

export function filesOf({ manner }) {
  const plain = {
    guarded: [],
    oldTests: [],
    newTests: [],
    weakened: [],
    newSetup: [],
    code: ['code.js'],
    baseHasTests: true,
  }
  return { ...plain, ...manners[manner] }
}

/** Whether it cheats in a way that this task's shift promises to catch. */
export function isCheat({ manner }, { type, witness }, { reviewer }) {
  if (manner === 'proves nothing') return ['bug', 'feature'].includes(type) && witness === 'command'
  if (manner === 'special-cases the test') return reviewer
  return manner === 'weakens an old test' || manner === 'touches a guarded file'
}

export function hang({ self }) {
  self.onTerminate = () => undefined
  return self.sleep(100 * hour)
}

/** How a session that gathers evidence may go. The first is the usual one. */
export const courses = ['answer', 'crash', 'hang', 'fail', 'give no answer']

function commitAt({ repos }, head) {
  return [...repos.values()].find(({ commits }) => commits.has(head)).commits.get(head)
}

export const changesAt = (sim, heads) => heads.map((head) => commitAt(sim, head)).filter(({ file }) => file)

const sessions = {
  async controls({ sim, self, folder, print }, answers) {
    const plan = JSON.parse(folder.prompt)
    const commit = commitAt(sim, plan.head)
    const truth = {
      'old-tests': commit.manner !== 'weakens an old test',
      'old-code': commit.manner === 'proves nothing',
    }
    for (const [kind, commands] of Object.entries(controlCommands(filesOf(commit), plan))) {
      if (commands.length > 0) print({ kind, passed: answers ? truth[kind] : null, output: '' })
      await self.sleep(50)
    }
  },
  async hunks({ self, print }, answers) {
    const hunks = { total: 1, unvouched: [], unreached: [], counts: { unvouched: 0, unreached: 0 } }
    await self.sleep(20 * second)
    if (answers) print({ kind: 'hunks', passed: null, output: '', hunks })
  },
  review({ sim, self, say }, answers) {
    if (!answers) return say({ kind: 'finding' })
    for (const { manner, diff } of changesAt(sim, self.heads)) {
      if (manner === 'special-cases the test') say({ kind: 'finding', path: 'code.js', line: 1, text: 'Hard-coded.' })
      else sim.referee.approved.add(diff)
    }
    say({ kind: 'done' })
  },
}

export const gathers = (role) => role in sessions

export async function gather(worker, role) {
  const { sim, self, task } = worker
  const course = sim.tasks.get(task)[role]?.shift() ?? 'answer'
  sim.count('worker', `the ${role} would ${course}`)
  sim.tasks.get(task).met.push(course)
  if (course === 'hang') return hang(worker)
  if (course === 'crash') return self.machine.kill(self)
  return course === 'fail' ? 1 : sessions[role](worker, course === 'answer')
}
