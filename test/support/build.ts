import { execFileSync } from 'node:child_process'
import { statSync, utimesSync, writeFileSync } from 'node:fs'
import { globSync } from 'tinyglobby'

const stamp = 'dist/.built'

/** Some tests run the real executable, so it is built before them, unless nothing has changed since the last time. */
export default function build() {
  const began = new Date()
  const builtAt = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0
  const inputs = globSync(['src', 'src/**', 'scripts/build.js', 'package*.json'], { onlyFiles: false })
  if (inputs.every((path) => statSync(path).ctimeMs < builtAt)) return
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' })
  writeFileSync(stamp, '')
  utimesSync(stamp, began, began)
}
