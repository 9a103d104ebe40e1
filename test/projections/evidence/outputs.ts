import { readdirSync, readFileSync } from 'node:fs'

const folder = new URL('./outputs/', import.meta.url)

/** What the real tools printed for one small project. Surefire's is written by hand, in its formats 2 and 3. */
export const outputs = Object.fromEntries(
  readdirSync(folder).map((file) => [file.replace('.txt', ''), readFileSync(new URL(file, folder), 'utf8')]),
)

/** A mebibyte each. A pattern that is not linear does not finish on them. */
export const hostile = [
  ...[' ', '_', '= ', '1', 'a:1', '\x1b[', '\x1b]', '\r', 'Error'].map(
    (piece) => `${piece.repeat(2 ** 20 / piece.length)}x`,
  ),
  ...['Error: x\n', '--- FAIL: T\n', ' FAIL  a > b\n'].map((line) => line.repeat(2 ** 20 / line.length)),
]
