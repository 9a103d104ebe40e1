// The real programs that `npm run test:real` has installed.
import { symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { scratch } from '../support/scratch.js'

const folder = process.env.REAL_PROGRAMS
if (!folder) throw new Error('Run these tests with `npm run test:real`, which gives them a network of their own.')

export const programs = {
  claude: join(folder, 'npm/node_modules/.bin/claude'),
  codex: join(folder, 'npm/node_modules/.bin/codex'),
  opencode: join(folder, 'npm/node_modules/.bin/opencode'),
  gh: join(folder, 'conda/bin/gh'),
  gitea: join(folder, 'conda/bin/gitea'),
  ntfy: join(folder, 'conda/bin/ntfy'),
}

/** A PATH on which these programs are the real ones. The others stay shadowed. */
export function pathWith(...names: (keyof typeof programs)[]) {
  const bin = scratch()
  for (const name of names) symlinkSync(programs[name], join(bin, name))
  return bin + delimiter + process.env.PATH
}
