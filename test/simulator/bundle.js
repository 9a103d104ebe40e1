import { mkdirSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { build } from 'esbuild'

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url))

const parseEachBriefOnce = {
  name: 'parse each brief once',
  setup: (bundler) =>
    bundler.onResolve({ filter: /documents\/brief\/parse\.js$/ }, ({ importer }) =>
      importer.endsWith('read-brief.ts') ? { path: pathOf('parsed-briefs.ts') } : null,
    ),
}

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
      plugins: [...plugins, parseEachBriefOnce],
    })
    return await import(pathToFileURL(outfile).href)
  } finally {
    rmSync(folder, { recursive: true })
  }
}
