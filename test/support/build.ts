import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { globSync } from 'tinyglobby'

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.ctimeMs ?? 0

/** Some tests run the real executable, so it is built before them, unless it is newer than all that it is made of. */
export default function build() {
  const inputs = globSync(['src/**', 'scripts/build.js', 'package*.json'], { onlyFiles: false })
  const builtAt = Math.min(...['dist/cli/main.cjs', 'dist/index.js', 'dist/web/app.js'].map(changedAt))
  if (inputs.some((path) => changedAt(path) >= builtAt))
    execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' })
}
