import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync, rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'
import { globSync } from 'tinyglobby'

process.chdir(fileURLToPath(new URL('..', import.meta.url)))

// Snapshots are tied to the code that folded them, so that no one has to remember to raise a version.
const foldSources = globSync(['src/events/**', 'src/projections/**', 'src/limits.ts']).sort()
const foldVersion = foldSources.reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256'))

const shared = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  logLevel: 'warning',
  define: { 'process.env.SHIFTLEDGER_FOLD_VERSION': JSON.stringify(foldVersion.digest('hex').slice(0, 16)) },
}

// CommonJS spares each start the loader of ES modules.
const executable = {
  ...shared,
  format: 'cjs',
  outdir: 'dist/cli',
  entryNames: '[name]',
  outExtension: { '.js': '.cjs' },
}

rmSync('dist', { recursive: true, force: true })
await Promise.all([
  build({
    ...shared,
    entryPoints: ['src/index.ts'],
    format: 'esm',
    splitting: true,
    outdir: 'dist',
    chunkNames: 'library/[hash]',
    packages: 'external',
  }),
  build({ ...executable, entryPoints: ['src/cli/main.ts'] }),
  // Each is one file with its dependencies, so an upgrade changes nothing under a process that is running.
  // A module that is imported lazily is still not evaluated until then. src/cli/bundle.ts calls the function.
  build({
    ...executable,
    entryPoints: ['program', 'report', 'confine', 'hooks/pre-tool-use'].map((name) => `src/cli/${name}.ts`),
    external: ['pg', 'undici', 'fs-native-extensions'],
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { ...shared.define, 'import.meta.url': 'bundleUrl' },
    banner: {
      js: "(function (module, require, __filename) { 'use strict'; const bundleUrl = require('node:url').pathToFileURL(__filename);",
    },
    footer: { js: '})' },
  }),
  build({
    entryPoints: [
      { in: 'src/web/index.html', out: 'index' },
      { in: 'src/web/main.tsx', out: 'app' },
      { in: 'src/web/app.css', out: 'app' },
    ],
    loader: { '.html': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: ['chrome111', 'firefox115', 'safari17'],
    outdir: 'dist/web',
    logLevel: 'warning',
  }),
])

if (process.argv.includes('--types')) {
  execFileSync('node_modules/.bin/tsc', ['-p', 'tsconfig.types.json'], { stdio: 'inherit' })
}
