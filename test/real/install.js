// The makers' own builds of the programs that shiftledger drives, in a folder of the tests' own.
import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { execa } from 'execa'
import which from 'which'

const pinned = {
  npm: { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.3', 'opencode-ai': '1.19.5' },
  conda: { gh: '2.102.0', gitea: '1.25.5', ntfy: '2.21.0' },
}

const cache = fileURLToPath(new URL('../../node_modules/.cache/real-programs', import.meta.url))

/** Returns the folder. The pinned programs are installed once, and the newest at every call. */
export async function installPrograms({ newest = false } = {}) {
  const name = newest ? 'newest' : createHash('sha256').update(JSON.stringify(pinned)).digest('hex').slice(0, 12)
  const folder = join(cache, name)
  const finished = join(folder, 'installed')
  if (!newest && existsSync(finished)) return folder
  if (!which.sync('micromamba', { nothrow: true })) {
    throw new Error('gh, Gitea and ntfy come from conda-forge, so `micromamba` must be on the PATH. Install it first.')
  }
  const wanted = (programs, separator) =>
    Object.entries(programs).map(([program, version]) => (newest ? program : program + separator + version))
  rmSync(folder, { recursive: true, force: true })
  mkdirSync(join(folder, 'npm'), { recursive: true })
  writeFileSync(
    join(folder, 'npm', 'package.json'),
    // Their install scripts link the binary for this platform into place.
    JSON.stringify({ private: true, allowScripts: { '@anthropic-ai/claude-code': true, 'opencode-ai': true } }),
  )
  const run = execa({ cwd: join(folder, 'npm'), stdout: 'ignore', stderr: 'inherit' })
  await Promise.all([
    run`npm install --no-audit --no-fund --ignore-scripts=false ${wanted(pinned.npm, '@')}`,
    run`micromamba create --yes --quiet --prefix ${join(folder, 'conda')} --override-channels --channel conda-forge ${wanted(pinned.conda, '=')}`,
  ])
  writeFileSync(finished, '')
  return folder
}
