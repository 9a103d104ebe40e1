import { cp, mkdtemp, readdir, realpath, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { Failure } from '../failure.js'
import { ensureFolder } from './files.js'
import { git } from './git/run.js'
import { packageRoot } from './installation.js'

async function emptyFolder(named: string | undefined): Promise<string> {
  const folder = named ?? (await mkdtemp(join(tmpdir(), 'shiftledger-demo-')))
  await ensureFolder(folder)
  if ((await readdir(folder)).length > 0)
    throw new Failure('exists', `${folder} is not empty. Name a new folder, or none.`)
  return realpath(folder)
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
  await cp(join(packageRoot, 'examples', 'demo'), root, { recursive: true })
  await writeFile(join(root, 'package.json'), '{"type":"module"}\n')
  await ensureFolder(dirname(join(root, 'mind', brief.path)))
  await writeFile(join(root, 'mind', brief.path), brief.text)
  await Promise.all([makeRepo(join(root, 'shop')), makeRepo(join(root, 'mind'))])
  return root
}

export function lastCommitOf(repo: string): Promise<string> {
  return git(repo, ['show', '--stat=100', '--format=%h %B', 'HEAD'])
}
