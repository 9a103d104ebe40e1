import { spawnSync } from 'node:child_process'
import { Failure } from '../failure.js'

/** Lends the terminal to the person's editor. As with git, the variable may hold arguments. */
export function editFile(file: string): void {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi'
  if (spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: ['inherit', 2, 2] }).status !== 0)
    throw new Failure('editor', `The editor, ${editor}, failed. Set $EDITOR, or edit ${file} yourself.`)
}
