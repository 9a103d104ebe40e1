import { existsSync } from 'node:fs'
import { mkdtemp, readFile, stat } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { isAbsolute, join } from 'node:path'
import { glob } from 'tinyglobby'
import { remove } from '../../adapters/files.js'
import { git, tryGit } from '../../adapters/git/run.js'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import type { SkillFile } from './port.js'

/** Links are not followed: a stranger's repo could point one at any file of the person's. */
async function skillsUnder(folder: string): Promise<SkillFile[]> {
  const paths = await glob('**/SKILL.md', {
    cwd: folder,
    dot: true,
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
    ignore: ['**/.git/**', '**/node_modules/**'],
  })
  const head = await tryGit(folder, ['rev-parse', '--verify', 'HEAD'])
  const commit = head.error === undefined ? head.stdout.trim() : null
  const skills: SkillFile[] = []
  for (const path of paths.sort()) {
    const file = join(folder, path)
    const isSmall = (await stat(file)).size <= limits.taskBytes
    skills.push({ path, commit, text: isSmall ? await readFile(file, 'utf8') : '' })
  }
  return skills
}

/** A repo that is not checked out here is cloned, read and removed. Nothing in it is run. */
export async function skillsIn(source: string): Promise<SkillFile[]> {
  if (isAbsolute(source)) {
    if (!existsSync(source))
      throw new Failure('no-source', `${source} does not exist. Mend attention.discover.sources.`)
    if (!existsSync(join(source, 'objects', 'pack'))) return skillsUnder(source)
  }
  const folder = await mkdtemp(join(tmpdir(), 'shiftledger-source-'))
  try {
    await git(folder, ['clone', '--quiet', '--depth=1', '--', source, '.'])
    return await skillsUnder(folder)
  } finally {
    await remove(folder)
  }
}
