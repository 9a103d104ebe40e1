import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url))

/** Gives one importer a cheaper module in place of the one that it names. */
const standIn = (filter, importer, name) => ({
  name,
  setup: (bundler) =>
    bundler.onResolve({ filter }, (asked) => (asked.importer.endsWith(importer) ? { path: pathOf(name) } : null)),
})

const shortCuts = [
  standIn(/documents\/brief\/parse\.js$/, 'read-brief.ts', 'parsed-briefs.ts'),
  standIn(/digest\/markdown\.js$/, 'digest/views.ts', 'rare-digests.ts'),
]

/** Imports a module of the simulator as one bundle, in which a shift costs far less than under a loader. */
export async function importBundled(name, plugins = []) {
  // Under node_modules, so that the bundle finds the packages that it imports.
  const cache = pathOf('../../node_modules/.cache')
  mkdirSync(cache, { recursive: true })
  const folder = mkdtempSync(join(cache, 'simulator-'))
  const outfile = join(folder, 'bundle.mjs')
  try {
    await build({
      entryPoints: [pathOf(name)],
      bundle: true,
      packages: 'external',
      platform: 'node',
      format: 'esm',
      outfile,
      plugins: [...plugins, ...shortCuts],
    })
    return await import(pathToFileURL(outfile).href)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
