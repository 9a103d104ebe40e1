import { Fragment } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { printable } from '../../text/printable.js'
import { useSome } from '../parts/use-some.js'
import { colour, type Piece } from './colour.js'
import { type Anchor, anchorOf, type Comments } from './comments.js'
import type { FileDiff, Hunk, Line } from './files.js'

const signs = { added: '+', removed: '−', context: ' ' }

export interface Annotations {
  /** Left out, nothing can be said. */
  comments?: Comments
  namesRepo: boolean
}

function CommentBox({ anchor, text, comments }: { anchor: Anchor; text: string; comments: Comments }) {
  const field = useRef<HTMLTextAreaElement>(null)
  useLayoutEffect(() => {
    if (field.current?.value === '') field.current.focus()
  }, [])
  return (
    <div class="comment">
      <textarea
        ref={field}
        rows={2}
        aria-label={`Your comment on ${anchor.place}`}
        placeholder="What should change here?"
        value={text}
        onInput={({ currentTarget }) => comments.write(anchor, currentTarget.value)}
      />
      <div class="choice">
        <span class="soft">Its worker gets this when you send it back.</span>
        <button type="button" onClick={() => comments.write(anchor, null)}>
          Remove
        </button>
      </div>
    </div>
  )
}

function Code({ pieces }: { pieces: Piece[] }) {
  return (
    <>
      {pieces.map(({ text, syntax, isChanged }, index) => {
        // A lone carriage return would otherwise be drawn as a line of its own.
        const shown = printable(text.replaceAll('\r', '\ufffd'))
        const Tag = isChanged ? 'mark' : 'span'
        return syntax || isChanged ? (
          <Tag key={index} class={syntax}>
            {shown}
          </Tag>
        ) : (
          shown
        )
      })}
    </>
  )
}

interface LinesProps extends Annotations {
  file: FileDiff
  untested: Set<Line>
}

export function Lines({ file, untested, comments, namesRepo }: LinesProps) {
  const all = useMemo(() => file.hunks.flatMap((hunk) => hunk.lines.map((line) => ({ hunk, line }))), [file])
  const [rows, more] = useSome(all, 1000)
  // Kept, so that a keystroke in a comment colours and draws no code again.
  const drawn = useMemo(() => new Map<Hunk, Map<Line, Piece[]>>(), [file])
  const piecesOf = (hunk: Hunk, line: Line) => {
    if (!drawn.has(hunk)) drawn.set(hunk, colour(file.path, hunk))
    return drawn.get(hunk)?.get(line) ?? []
  }
  const code = useMemo(
    () => rows.map(({ hunk, line }, index) => <Code key={index} pieces={piecesOf(hunk, line)} />),
    [drawn, rows.length],
  )
  const mixesEndings = all.some(({ line }) => line.ending === 'LF')
  return (
    <div class="lines">
      {rows.map(({ hunk, line }, index) => {
        const anchor = anchorOf(file, line, namesRepo)
        const comment = comments?.at(anchor)
        const isOdd = line.ending === 'no newline' || (line.ending === 'CRLF' && mixesEndings)
        return (
          <Fragment key={index}>
            {line === hunk.lines[0] && index > 0 && <div class="gap">{hunk.header}</div>}
            <div class={`row ${line.kind}${untested.has(line) ? ' untested' : ''}`}>
              <button
                type="button"
                aria-label={`Comment on ${anchor.place}`}
                tabIndex={line.kind === 'context' ? -1 : 0}
                disabled={!comments}
                onClick={() => comments?.write(anchor, comment ? comment.text || null : '')}
              >
                <span>{line.before}</span>
                <span>{line.after}</span>
              </button>
              <span class="sign">{signs[line.kind]}</span>
              <code>
                {code[index]}
                {isOdd && <span class="ending">{line.ending}</span>}
              </code>
            </div>
            {comments && comment && <CommentBox anchor={anchor} text={comment.text} comments={comments} />}
          </Fragment>
        )
      })}
      {more}
    </div>
  )
}
