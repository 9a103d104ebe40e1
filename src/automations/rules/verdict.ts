import type { Exit } from '../../events/session.js'
import type { DataOf } from '../../events/vocabulary.js'
import { clip, oneLine } from '../../text/printable.js'
import type { Run } from '../projections/state.js'

export type Verdict = Pick<DataOf<'run.ended'>, 'status' | 'reason'>

const sentenceChars = 300

/** The first sentence of some Markdown, past its headings and without its marks. */
export function openingSentence(markdown: string): string {
  const lines = markdown
    .slice(0, 20 * sentenceChars)
    .split('\n')
    .map((line) => line.trim())
  const worded = lines.filter((line) => /[\p{L}\p{N}]/u.test(line) && !/^(?:```|~~~)/.test(line))
  const first = worded.find((line) => !/^#+ /.test(line)) ?? worded[0] ?? ''
  const rest = lines.slice(lines.indexOf(first) + 1)
  // A line that starts in lower case carries a wrapped sentence on.
  const end = rest.findIndex((line) => !/^\p{Ll}/u.test(line))
  const paragraph = oneLine([first, ...(end < 0 ? rest : rest.slice(0, end))].join(' '))
  const plain = paragraph.replace(/^(?:#+|[-*+>]|\d+[.)]) /, '').replaceAll('**', '')
  return clip(plain.match(/^.*?(?:[.!?](?= \P{Ll}|$)|[。！？])/u)?.[0] ?? plain, sentenceChars)
}

export function failed(reason: string): Verdict {
  return { status: 'failed', reason: clip(oneLine(reason), 2 * sentenceChars) }
}

function whyFailed({ code, signal, ending, trouble, output }: Exit, succeeded: boolean | null): string | undefined {
  const lastWords = output === '' ? '' : `: ${output.slice(output.lastIndexOf('\n') + 1)}`
  if (ending) return 'it was stopped'
  if (trouble) return `its agent had to stop: ${trouble.message}`
  if (signal) return `it was killed by ${signal}`
  if (code !== 0) return `it exited with ${code}${lastWords}`
  return succeeded === false ? `its agent reported a failure${lastWords}` : undefined
}

/** How a run ended. `succeeded` is the agent's own view, where it gave one. */
export function verdictOf({ killed }: Run, exit: Exit, succeeded: boolean | null, result: string): Verdict {
  if (exit.ending === 'orphaned')
    return { status: 'orphaned', reason: 'its supervisor died, so what it did is unknown' }
  if (exit.ending === 'timeout') return { status: 'timeout', reason: 'it ran out of time, and was ended' }
  if (killed) return failed('a person killed it')
  const why = whyFailed(exit, succeeded)
  return why === undefined
    ? { status: 'ok', reason: openingSentence(result) || 'It finished, and said nothing.' }
    : failed(why)
}
