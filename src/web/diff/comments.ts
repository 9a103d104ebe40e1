import { clip } from '../../text/printable.js'
import { useStored } from '../data/use-stored.js'
import type { FileDiff, Line } from './files.js'

const quotedChars = 200

/** What a comment is about. It quotes the line, so it still makes sense once the branch has moved. */
export interface Anchor {
  place: string
  quote: string
}

export interface Comment extends Anchor {
  text: string
}

/** A task's comments, which stay in this tab until they are sent. */
export interface Comments {
  /** Those that say something. */
  written: Comment[]
  at(anchor: Anchor): Comment | undefined
  /** Null removes it. */
  write(anchor: Anchor, text: string | null): void
  /** Begins one, or takes back one that is still empty. */
  toggle(anchor: Anchor): void
  clear(): void
}

export function anchorOf({ repo, path }: FileDiff, { before, after, text }: Line, namesRepo: boolean): Anchor {
  const notes = [after === null && 'a removed line', namesRepo && `in ${repo}`].filter(Boolean).join(', ')
  return { place: `${path}:${after ?? before}${notes && ` (${notes})`}`, quote: clip(text.trim(), quotedChars) }
}

/** What the worker is told. */
export function remarkOf(general: string, comments: Comment[]): string {
  const onLines = comments.map(({ place, quote, text }) => `${place}\n> ${quote}\n${text.trim()}`)
  return [general, ...onLines].filter(Boolean).join('\n\n')
}

export function useComments(slot: string, task: string): Comments {
  const [all, store] = useStored<Comment[]>(`comments ${slot} ${task}`, [])
  const at = ({ place, quote }: Anchor) => all.find((it) => it.place === place && it.quote === quote)
  function write(anchor: Anchor, text: string | null): void {
    const [known, next] = [at(anchor), text === null ? [] : [{ ...anchor, text }]]
    store(known ? all.flatMap((it) => (it === known ? next : it)) : [...all, ...next])
  }
  return {
    written: all.filter(({ text }) => text.trim()),
    at,
    write,
    toggle: (anchor) => write(anchor, at(anchor) ? at(anchor)?.text || null : ''),
    clear: () => store([]),
  }
}
