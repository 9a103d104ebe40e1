import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, test } from 'vitest'
import { git } from './support/git.js'
import { scratch } from './support/scratch.js'
import { executable } from './support/workshop.js'

test('the commands of docs/guide/going-further.md do what the page says', () => {
  const page = readFileSync(new URL('../docs/guide/going-further.md', import.meta.url), 'utf8')
  const script = [...page.matchAll(/^```sh\n(.*?)^```$/gms)].map(([, block]) => block).join('')
  const folder = scratch()
  mkdirSync(join(folder, 'bin'))
  symlinkSync(executable, join(folder, 'bin/shiftledger'))
  const env = { ...process.env, PATH: join(folder, 'bin') + delimiter + process.env.PATH }

  const output = execFileSync('sh', ['-ec', script], { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' })

  const repo = join(folder, 'practice')
  expect(output).toMatch(/merged +fix_the_greeting +merged unattended[\s\S]*Clean: /)
  expect(['greeting', 'farewell'].map((name) => readFileSync(join(repo, `${name}.txt`), 'utf8'))).toEqual([
    'Hello, world\n',
    'Goodbye\n',
  ])
  expect(git(repo, 'ls-files', 'complete').split('\n')).toHaveLength(2)
  expect(git(repo, 'status', '--porcelain')).toBe('')
})
