import type { Hunks } from '../../events/evidence.js'

/** Changed lines with none between them, each with its sign. `from` and `to` are lines of the head. */
interface Run {
  from: number
  to: number
  lines: string[]
}

/** Of one file's unified diff, which may have been cut short. */
function runsIn(file: string): Run[] {
  const runs: Run[] = []
  for (const hunk of file.split('\n@@ ').slice(1)) {
    const [header = '', ...lines] = hunk.split('\n').filter((text) => !text.startsWith('\\'))
    let line = Math.max(1, Number(/\+(\d+)/.exec(header)?.[1]))
    let run: Run | undefined
    for (const text of lines) {
      run = /^[+-]/.test(text) ? (run ?? { from: line, to: line, lines: [] }) : undefined
      if (!text.startsWith('-')) line += 1
      if (!run) continue
      if (run.lines.push(text) === 1) runs.push(run)
      run.to = line
    }
  }
  return runs
}

/** Looks up a hunk's lines in git's diffs. It finds none where they do not have them, as for a binary file. */
export function hunkLinesIn(diffs: { diff: string }[]): (hunk: Hunks['unvouched'][number]) => string[] {
  const files = diffs.flatMap(({ diff }) => diff.split(/(?:^|\n)diff --git /))
  return ({ path, line, lines }) => {
    const runs = runsIn(files.find((file) => file.split('\n', 1)[0]?.endsWith(` b/${path}`)) ?? '')
    // Git may draw a hunk's edges a little otherwise.
    const run = runs.find(({ from }) => from === line) ?? runs.find(({ from, to }) => from < line + lines && to > line)
    return run?.lines ?? []
  }
}
