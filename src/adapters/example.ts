import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fs from 'fs-extra'
import { Failure } from '../failure.js'
import { git } from './git/run.js'
import { packageRoot } from './installation.js'

async function emptyFolder(named: string | undefined): Promise<string> {
  const folder = named ?? (await fs.mkdtemp(join(tmpdir(), 'shiftledger-demo-')))
  await fs.ensureDir(folder)
  if ((await fs.readdir(folder)).length > 0)
    throw new Failure('exists', `${folder} is not empty. Name a new folder, or none.`)
  return fs.realpath(folder)
}

async function makeRepo(path: string): Promise<void> {
  await git(path, ['init', '--quiet', '--initial-branch=main'])
  await git(path, ['config', 'user.name', 'shiftledger demo'])
  await git(path, ['config', 'user.email', 'demo@shiftledger.invalid'])
  await git(path, ['add', '--all'])
  await git(path, ['commit', '--quiet', '--message', 'Begin'])
}

/** Copies the example shop, its Mind and its worker to a new folder, with this brief. Returns the folder. */
export async function layOutExample(
  folder: string | undefined,
  brief: { path: string; text: string },
): Promise<string> {
  const root = await emptyFolder(folder)
  await fs.copy(join(packageRoot, 'examples', 'demo'), root)
  await fs.outputJson(join(root, 'package.json'), { type: 'module' })
  await fs.outputFile(join(root, 'mind', brief.path), brief.text)
  await Promise.all([makeRepo(join(root, 'shop')), makeRepo(join(root, 'mind'))])
  return root
}

export function lastCommitOf(repo: string): Promise<string> {
  return git(repo, ['show', '--stat=100', '--format=%h %B', 'HEAD'])
}
