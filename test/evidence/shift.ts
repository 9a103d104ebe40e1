// Rows of the corpus in one whole shift of an executable: each is a task, in a repo of its own.
import { join } from 'node:path'
import { execa } from 'execa'
import { stringify } from 'yaml'
import { git, makeRepo } from '../support/git.js'
import { scratch } from '../support/scratch.js'
import { repoWithChange } from './edits.js'

const worker = ['sh', '-c', 'git read-tree --reset -u change && touch "$SHIFTLEDGER_DONE"']

function makeTask(row, index) {
  const { cwd, head } = repoWithChange(row.before, row.after)
  git(cwd, 'tag', 'change', head)
  return { ...row, id: `row${index}`, path: cwd }
}

function makeMind(tasks) {
  const repos = Object.fromEntries(tasks.map(({ id, path, check }) => [id, { path, check }]))
  const drafts = tasks.map(({ id, type, witness }) => [
    `draft/${id}.md`,
    `# The cart's total\n\nType: ${type}\nRepos: ${id}\nConsequence: glance\nWitness: \`${witness}\`\n`,
  ])
  return makeRepo({
    'shiftledger.yaml': stringify({ agents: { worker: { command: worker } }, repos }),
    ...Object.fromEntries(drafts),
    // No cap is what holds a change.
    'batches/night.md': `# The corpus
- review-at: ${new Date(Date.now() + 3_600_000).toISOString()}
- brief:
  - tasks: ${tasks.map(({ id }) => id).join(', ')}
  - max-workers: 4
  - max-sessions: ${3 * tasks.length}
  - merge-cap: ${tasks.length}
`,
  })
}

/** Gives each row with what it `ended` as: `merged` if its main now holds the change, else the last refusal's code. */
export async function runShift(rows, executable) {
  const tasks = rows.map(makeTask)
  const env = { SHIFTLEDGER_HOME: join(scratch(), 'home'), npm_config_update_notifier: 'false' }
  const options = { cwd: makeMind(tasks), env }
  const shiftledger = (...args) => execa(process.execPath, [executable, ...args], options)
  await shiftledger('run')
  const { stdout } = await shiftledger('log', '--json')
  const events = stdout.split('\n').map((line) => JSON.parse(line))
  const auditFailure = await shiftledger('audit').then(
    () => undefined,
    (error) => error.message,
  )
  const results = tasks.map((task) => {
    const refusal = events.findLast(({ type, data }) => type === 'merge.refused' && data.task === task.id)?.data
    const [main, change] = git(task.path, 'rev-parse', 'main^{tree}', 'change^{tree}').split('\n')
    return main === change ? { ...task, ended: 'merged' } : { ...task, ended: refusal?.code, reason: refusal?.reason }
  })
  return { results, auditFailure }
}
