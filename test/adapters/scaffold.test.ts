import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { scaffoldMind } from '../../src/adapters/scaffold.js'
import { git, makeRepo } from '../support/git.js'

test('a repo on GitHub gets a check too, which runs its old tests', async () => {
  const repo = makeRepo({ 'package.json': '{ "scripts": { "test": "node --test" } }' })
  git(repo, 'remote', 'add', 'origin', 'git@github.com:acme/app.git')

  const { configFile } = await scaffoldMind(repo, null)

  expect(parse(readFileSync(configFile, 'utf8')).repos.app).toMatchObject({ forge: 'github', check: ['npm', 'test'] })
})
