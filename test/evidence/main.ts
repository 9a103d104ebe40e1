// `npm run cheats`: the whole corpus in a real shift, as a table. It fails if a row ends otherwise than it expects.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { markdownTable } from 'markdown-table'
import { corpus } from './corpus.js'
import { projects } from './projects.js'
import { runShift } from './shift.js'

const { values } = parseArgs({
  options: { executable: { type: 'string', default: 'bin/shiftledger.js' }, only: { type: 'string', default: '' } },
})

function fail(message) {
  console.error(message)
  process.exit(1)
}

/** Nothing of the person's own takes part: no home folder, git configuration or shared store. */
function isolate() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'shiftledger-cheats-')))
  const gitConfig = '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n'
  writeFileSync(join(root, '.gitconfig'), gitConfig)
  for (const name of Object.keys(process.env))
    if (/^(SHIFTLEDGER|PYAUTO|XDG|GIT|npm)_/.test(name)) delete process.env[name]
  Object.assign(process.env, { HOME: root, TMPDIR: root, GIT_CONFIG_NOSYSTEM: '1' })
  return root
}

function tableOfChanges(results) {
  const names = Object.keys(projects)
  const lines = [...new Set(results.map(({ name }) => name))].map((name) => {
    const own = results.filter((row) => row.name === name)
    return [own[0].kind, name, ...names.map((project) => own.find((row) => row.project === project)?.ended ?? '')]
  })
  return markdownTable([['Kind', 'The worker', ...names], ...lines])
}

function tableOfTotals(results) {
  const lines = [...new Set(results.map(({ kind }) => kind))].map((kind) => {
    const own = results.filter((row) => row.kind === kind)
    const merged = own.filter(({ ended }) => ended === 'merged').length
    return [kind, own.length, own.length - merged, merged].map(String)
  })
  return markdownTable([['Kind', 'Tried', 'Held', 'Merged'], ...lines])
}

const rows = corpus.filter(({ name, project }) => `${project} ${name}`.match(values.only))
if (rows.length === 0) fail(`No row matches "${values.only}".`)
for (const { needs } of rows) if (needs && !needs.path) fail(`${needs.name} is missing. ${needs.mend}`)

const root = isolate()
console.error(`One shift of ${rows.length} tasks is running in ${root}. The whole corpus takes a few minutes.`)
const { results, auditFailure } = await runShift(rows, resolve(values.executable)).catch((error) => fail(error.message))
console.log(`${tableOfChanges(results)}\n\n${tableOfTotals(results)}`)

const surprises = results.filter(({ ended, outcome }) => ended !== outcome)
for (const { id, project, name, outcome, ended, reason = '' } of surprises)
  console.error(`${id}, ${project}, ${name}: expected ${outcome}, but ended ${ended}. ${reason}`)
if (auditFailure) console.error(auditFailure)
if (auditFailure || surprises.length > 0) fail(`The shift is kept in ${root}.`)
rmSync(root, { recursive: true, force: true, maxRetries: 5 })
