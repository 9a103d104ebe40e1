import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findMindRoot } from '../../../src/adapters/mind/root.js'
import { git, makeRepo } from '../../support/git.js'

test('a Mind ends where git says, so an empty .git folder makes none', async () => {
  const root = makeRepo()
  mkdirSync(join(root, 'left/.git'), { recursive: true })
  git(root, 'worktree', 'add', '--quiet', 'linked')
  for (const folder of [join(root, 'left'), join(root, 'linked')])
    expect(await findMindRoot(folder)).toBe(git(folder, 'rev-parse', '--show-toplevel'))
})
