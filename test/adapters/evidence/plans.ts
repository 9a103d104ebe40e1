import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { inspectChange } from '../../../src/adapters/git/inspect.js'
import { repoWithChange } from '../../evidence/edits.js'
import { scratch } from '../../support/scratch.js'

/** A plan for a prepared checkout. Commands are shell, and `$LOG` in one is a file that `logged` reads. Null deletes. */
export async function planFor(before, changes, commands) {
  const log = join(scratch(), 'log')
  const [witness, check, setup] = [commands.witness, commands.check, commands.setup].map((script) =>
    script?.replaceAll('$LOG', log),
  )
  const after = Object.fromEntries(Object.entries({ ...before, ...changes }).filter(([, text]) => text !== null))
  const repo = repoWithChange(before, after)
  if (setup) execFileSync('sh', ['-c', setup], { cwd: repo.cwd })
  writeFileSync(log, '')
  const settings = { witness, check: check && ['sh', '-c', check], setup: setup && ['sh', '-c', setup] }
  const classes = await inspectChange(repo.cwd, repo, { tests: [], guarded: [], ...settings })
  return {
    plan: { ...repo, ...classes, ...settings, timeoutMs: 120_000, limitMs: 170_000 },
    logged: () => readFileSync(log, 'utf8').split('\n').filter(Boolean),
  }
}

export async function collect(results) {
  const all = []
  for await (const result of results) all.push(result)
  return all
}
