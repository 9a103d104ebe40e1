// What is never a task's work, whoever would commit it.
import { limits } from '../../limits.js'

const caches = new Set([
  'node_modules',
  '__pycache__',
  '.venv',
  'venv',
  '.tox',
  '.nox',
  '.pytest_cache',
  '.mypy_cache',
  '.ruff_cache',
  '.hypothesis',
  '.cache',
  '.gradle',
  '.next',
  '.nuxt',
  '.turbo',
  '.parcel-cache',
  '.nyc_output',
  '.eslintcache',
  '.coverage',
  '.DS_Store',
])
const compiled = /\.(py[co]|o|class|tsbuildinfo|egg-info)$/

/** Source folders have these names too, so they count only at the top of a package. */
const outputFolders = new Set(['build', 'dist', 'target', 'coverage', 'htmlcov'])
const manifests = [
  'package.json',
  'pyproject.toml',
  'setup.py',
  'Cargo.toml',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
  'CMakeLists.txt',
]

/** The files that a repo tracks, and their folders. */
export function withFolders(files: string[]): Set<string> {
  return new Set(files.flatMap((file) => file.split('/').map((_, depth, parts) => parts.slice(0, depth + 1).join('/'))))
}

/** The cache or build output that a path is part of. What the repo already tracks is neither, whatever its name. */
export function generatedRoot(path: string, tracked: Set<string>): string | undefined {
  const parts = path.split('/')
  let parent = ''
  for (const [depth, name] of parts.entries()) {
    const slash = depth < parts.length - 1 ? '/' : ''
    const isOutput =
      slash !== '' && outputFolders.has(name) && (parent === '' || manifests.some((file) => tracked.has(parent + file)))
    if ((isOutput || caches.has(name) || compiled.test(name)) && !tracked.has(parent + name))
      return parent + name + slash
    parent += `${name}/`
  }
  return undefined
}

export function leadsOutside(link: string, target: string): boolean {
  let depth = link.split('/').length - 1
  for (const part of target.split('/')) {
    if (part === '..') depth--
    else if (part !== '.' && part !== '') depth++
    if (depth < 0) return true
  }
  return target.startsWith('/')
}

export interface NewFile {
  path: string
  bytes: number
  /** Where it leads, if it is a link. */
  target?: string
}

export function whyHuge(bytes: number): string | undefined {
  return bytes > limits.newFileBytes ? `a file of ${Math.round(bytes / 1e6)} MB` : undefined
}

/** Why a file is debris, and the path to name for it. */
export function debrisOf(
  { path, bytes, target }: NewFile,
  tracked: Set<string>,
): { path: string; why: string } | undefined {
  if (target !== undefined && leadsOutside(path, target)) return { path, why: 'a link out of the repo' }
  const root = generatedRoot(path, tracked)
  if (root !== undefined) return { path: root, why: 'build output or a cache' }
  const why = whyHuge(bytes)
  return why === undefined ? undefined : { path, why }
}
