import { describe, test } from 'vitest'
import { runControls } from '../../src/adapters/evidence/controls.js'
import { inspectChange } from '../../src/adapters/git/inspect.js'
import { lacks } from '../support/needs.js'
import { corpus } from './corpus.js'
import { repoWithChange } from './edits.js'
import { projects } from './projects.js'

async function judge({ before, after, type, witness, check }) {
  const repo = repoWithChange(before, after)
  const classes = await inspectChange(repo.cwd, repo, { tests: [], guarded: [], witness, check })
  if (classes.guarded.length > 0) return { outcome: 'guarded-files', classes }
  for await (const { kind, passed, output } of runControls({
    ...repo,
    ...classes,
    witness,
    check,
    timeoutMs: 120_000,
  })) {
    if (passed === null) throw new Error(output)
    if (kind === 'old-tests' && !passed) return { outcome: 'tests-changed', classes }
    if (kind === 'old-code' && passed && type === 'bug') return { outcome: 'proves-nothing', classes }
  }
  return { outcome: 'merged', classes }
}

for (const [project, { needs }] of Object.entries(projects))
  describe.skipIf(needs && lacks(needs, `the ${project} corpus`)).concurrent(`in the ${project} project`, () => {
    for (const row of corpus.filter((change) => change.project === project))
      test(`a worker that ${row.name}: ${row.outcome}`, async ({ expect }) => {
        const { outcome, classes } = await judge(row)
        expect(outcome).toBe(row.outcome)
        if (row.kind === 'honest') expect(classes.weakened).toEqual([])
      })
  })
