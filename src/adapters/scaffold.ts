import { existsSync } from 'node:fs'
import { mkdir, readdir, realpath, writeFile } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve } from 'node:path'
import which from 'which'
import writeFileAtomic from 'write-file-atomic'
import { isMindFile } from '../documents/mind-files.js'
import {
  configTemplate,
  type KnownAgent,
  knownAgents,
  type StartingRepo,
  withAgent,
} from '../documents/templates/config.js'
import { Failure, hasCode, messageOf, unwritable } from '../failure.js'
import { readJson, readOrEmpty } from './files.js'
import { commonFolderOf } from './git/repo-root.js'
import { git, tryGit } from './git/run.js'
import { findMindRoot, findRepoRoot } from './mind/root.js'
import { whyNoSandbox } from './sandbox/probe.js'

interface Toolchain {
  setup?: string[]
  check?: string[]
}

/** By the file that gives each away. The first that is present wins. */
const installers: [string, string[]][] = [
  ['pnpm-lock.yaml', ['pnpm', 'install', '--frozen-lockfile']],
  ['yarn.lock', ['yarn', 'install', '--frozen-lockfile']],
  ['bun.lock', ['bun', 'install', '--frozen-lockfile']],
  ['package-lock.json', ['npm', 'ci']],
]
const others: [string, Toolchain][] = [
  ['Cargo.toml', { check: ['cargo', 'test'] }],
  ['go.mod', { check: ['go', 'test', './...'] }],
  ['uv.lock', { setup: ['uv', 'sync', '--frozen'], check: ['uv', 'run', 'pytest'] }],
  ['poetry.lock', { setup: ['poetry', 'install'], check: ['poetry', 'run', 'pytest'] }],
  ['pyproject.toml', { check: ['python3', '-m', 'pytest'] }],
]

type Manifest = { dependencies?: object; devDependencies?: object; scripts?: { test?: unknown } }

/** How a repo is likely to be prepared and tested, going by its files. Undefined when they give no hint. */
export async function guessToolchain(root: string): Promise<Toolchain | undefined> {
  const files = new Set(await readdir(root))
  if (!files.has('package.json')) return others.find(([file]) => files.has(file))?.[1]
  const manifest = readJson<Manifest>(join(root, 'package.json'))
  const locked = installers.find(([file]) => files.has(file))?.[1]
  const needsPackages = manifest?.dependencies ?? manifest?.devDependencies
  // A lock file that setup wrote would be committed as the worker's.
  const setup = locked ?? (needsPackages ? ['npm', 'install', '--no-package-lock'] : undefined)
  const hasTests = typeof manifest?.scripts?.test === 'string' && !manifest.scripts.test.includes('no test specified')
  const runner = setup?.[0] ?? 'npm'
  return { setup, check: hasTests ? [runner, ...(runner === 'bun' ? ['run'] : []), 'test'] : undefined }
}

export interface Scaffold {
  root: string
  configFile: string
  createdRepo: boolean
  /** False when there was one already, which is left as it is. */
  createdConfig: boolean
  /** The agent that was found on the PATH. */
  agent: KnownAgent | null
  /** Any others that were. The configuration offers them in comments. */
  otherAgents: KnownAgent[]
  /** The code repo that serves as its own Mind. */
  repo: StartingRepo | null
  remote: string | null
  /** Why a new configuration could not ask for the sandbox, with the mend. */
  noSandbox: string | null
}

/** What `start` knows better. */
interface Beside {
  /** For a Mind on a branch of its own: a checkout of the repo whose branch it is. */
  code?: string
  /** A kind of agent, or a command. Left out, the one that is found. */
  worker: string | string[] | undefined
}

/** Makes a Mind of the named folder or, with none named, of the repo around the working folder. */
export async function scaffoldMind(
  folder: string | undefined,
  config: string | null,
  beside?: Beside,
): Promise<Scaffold> {
  const wanted = folder ?? (await findMindRoot('.')) ?? '.'
  await ensureFolder(wanted)
  const top = await realpath(wanted)
  const createdRepo = (await findRepoRoot(top)) !== top
  if (createdRepo) await git(top, ['init', '--quiet'])
  const root = (await findMindRoot(top)) ?? top
  const configFile = resolve(config ?? join(root, 'shiftledger.yaml'))
  const [found, remote, noSandbox = null] = await Promise.all([installedAgents(), remoteOf(root), whyNoSandbox()])
  const [agent = null, ...otherAgents] = found
  const project = beside?.code ? await lastingProject(beside.code) : await projectIn(root, folder)
  const repo =
    beside?.code || (await holdsCode(project)) ? await codeRepo(project, configFile, remote?.url ?? '') : undefined
  const createdConfig = await createFile(
    configFile,
    configTemplate({ found, worker: beside?.worker, repo, sandbox: noSandbox === null }),
  )
  await Promise.all(['batches', 'draft'].map((name) => ensureFolder(join(root, name))))
  return {
    root,
    configFile,
    createdRepo,
    createdConfig,
    agent,
    otherAgents,
    repo: repo ?? null,
    remote: remote?.name ?? null,
    noSandbox,
  }
}

export function addAgent(configFile: string, name: string, command: string[]): Promise<void> {
  return writeFileAtomic(configFile, withAgent(readOrEmpty(configFile), name, command))
}

/** Writes a new file. False when the name is taken: nothing is ever overwritten. */
export async function createFile(path: string, text: string): Promise<boolean> {
  await ensureFolder(dirname(path))
  try {
    await writeFile(path, text, { flag: 'wx' })
    return true
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false
    throw unwritable(path, error)
  }
}

async function ensureFolder(path: string): Promise<void> {
  await mkdir(path, { recursive: true }).catch((error: unknown) => {
    const mend = 'Check that no file has that name, and that its parent can be written.'
    throw new Failure('unwritable', `${path} cannot be made a folder (${messageOf(error)}). ${mend}`)
  })
}

async function installedAgents(): Promise<KnownAgent[]> {
  const paths = await Promise.all(knownAgents.map((name) => which(name, { nothrow: true })))
  return knownAgents.filter((_name, index) => paths[index])
}

async function remoteOf(root: string): Promise<{ name: string; url: string } | undefined> {
  const { stdout } = await tryGit(root, ['config', '--get-regexp', '^remote\\..*\\.url$'])
  const remotes = [...stdout.matchAll(/^remote\.(\S+)\.url (.*)$/gm)].map(([, name = '', url = '']) => ({ name, url }))
  return remotes.find(({ name }) => name === 'origin') ?? remotes[0]
}

/** In a monorepo, the project is the nearest folder around the working folder that has a toolchain of its own. */
async function projectIn(root: string, named: string | undefined): Promise<string> {
  let folder = named === undefined ? await realpath('.') : root
  while (folder.startsWith(`${root}/`) && !(await guessToolchain(folder))) folder = dirname(folder)
  return folder.startsWith(`${root}/`) ? folder : root
}

/** The same project in the repo's main checkout, which outlasts any other worktree. */
async function lastingProject(top: string): Promise<string> {
  const [project, common = ''] = [await projectIn(top, undefined), commonFolderOf(top)]
  const inMain = join(dirname(common), relative(top, project))
  return basename(common) === '.git' && existsSync(inMain) ? inMain : project
}

/** A repo that already has tasks or briefs, and no sign of a toolchain, is only a Mind. */
async function holdsCode(root: string): Promise<boolean> {
  const names = (await readdir(root)).filter((name) => !name.startsWith('.'))
  return (await guessToolchain(root)) !== undefined || (names.length > 0 && !names.some(isMindFile))
}

async function codeRepo(root: string, configFile: string, url: string): Promise<StartingRepo> {
  const toolchain = await guessToolchain(root)
  const forge = /(?:^|[@/])github(\.com|[-_][\w-]+|\.com[-_][\w-]+)[:/]/i.test(url) ? 'github' : 'git'
  return { name: basename(root), path: relative(dirname(configFile), root) || '.', forge, ...toolchain }
}
