import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { readJson } from './files.js'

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
