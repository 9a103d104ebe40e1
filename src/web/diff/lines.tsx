import { Fragment } from 'preact'
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks'
import { printable } from '../../text/printable.js'
import { useSome } from '../parts/use-some.js'
import { colour, type Piece } from './colour.js'
import { anchorOf, type Comment, type Comments } from './comments.js'
import type { FileDiff, Line } from './files.js'

const signs = { added: '+', removed: '−', context: ' ' }

export interface Annotations {
  /** Left out, nothing can be said. */
  comments?: Comments
  namesRepo: boolean
}

function CommentBox({ text, comments, ...anchor }: Comment & { comments: Comments }) {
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

interface RowProps {
  line: Line
  place: string
  pieces: Piece[]
  isUntested: boolean
  showsEnding: boolean
  /** Left out, nothing can be said. */
  onComment?(): void
}

function Row({ line, place, pieces, isUntested, showsEnding, onComment }: RowProps) {
  return (
    <div class={`row ${line.kind}${isUntested ? ' untested' : ''}`}>
      <button
        type="button"
        aria-label={`Comment on ${place}`}
        tabIndex={line.kind === 'context' ? -1 : 0}
        disabled={!onComment}
        onClick={onComment}
      >
        <span>{line.before}</span>
        <span>{line.after}</span>
      </button>
      <span class="sign">{signs[line.kind]}</span>
      <code>
        <Code pieces={pieces} />
        {showsEnding && <span class="ending">{line.ending}</span>}
      </code>
    </div>
  )
}

interface LinesProps extends Annotations {
  file: FileDiff
  untested: Set<Line>
}

export function Lines({ file, untested, comments, namesRepo }: LinesProps) {
  const all = useMemo(() => file.hunks.flatMap(({ lines }) => lines), [file])
  const [shown, more] = useSome(all, 1000)
  const latest = useRef(comments)
  latest.current = comments
  // The same nodes each time, so that a keystroke in a comment draws no line again.
  const rows = useMemo(() => {
    const wanted = new Set(shown)
    const mixesEndings = all.some(({ ending }) => ending === 'LF')
    const hunks = file.hunks.filter(({ lines }) => lines.some((line) => wanted.has(line)))
    return hunks.flatMap((hunk, index) => {
      const coloured = colour(file.path, hunk)
      return hunk.lines
        .filter((line) => wanted.has(line))
        .map((line, at) => {
          const anchor = anchorOf(file, line, namesRepo)
          const node = (
            <Fragment key={`${index} ${at}`}>
              {index > 0 && at === 0 && <div class="gap">{hunk.header}</div>}
              <Row
                line={line}
                place={anchor.place}
                pieces={coloured.get(line) ?? []}
                isUntested={untested.has(line)}
                showsEnding={line.ending === 'no newline' || (line.ending === 'CRLF' && mixesEndings)}
                onComment={comments && (() => latest.current?.toggle(anchor))}
              />
            </Fragment>
          )
          return { anchor, node }
        })
    })
  }, [file, shown.length, !comments])
  return (
    <div class="lines">
      {rows.flatMap(({ anchor, node }) => {
        const comment = comments?.at(anchor)
        return comments && comment ? [node, <CommentBox key={anchor.place} {...comment} comments={comments} />] : node
      })}
      {more}
    </div>
  )
}
