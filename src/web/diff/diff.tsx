import type { ComponentChildren } from 'preact'
import { useMemo, useRef, useState } from 'preact/hooks'
import type { Proof } from '../../projections/evidence/proof.js'
import { printable } from '../../text/printable.js'
import { grouped, plural } from '../../text/wording.js'
import { dotted } from '../format.js'
import { Badge } from '../parts/badge.js'
import { Empty } from '../parts/panel.js'
import { type FileDiff, filesIn, type Line, linesAt } from './files.js'
import { type Annotations, Lines } from './lines.js'

/** A longer file starts folded, as does each one once this many lines are open in all. */
const [mostInFile, mostInAll] = [400, 2000]

interface Entry {
  file: FileDiff
  name: string
  untested: Set<Line>
  /** Why the evidence leaves this file to the person. */
  flags: string[]
  startsOpen: boolean
}

/** What the evidence leaves to the person comes first. */
function entriesOf(diffs: { repo: string; diff: string }[], proof: Proof): Entry[] {
  const flagged = diffs
    .flatMap(({ repo, diff }) => filesIn(repo, diff))
    .map((file) => {
      const untested = linesAt(file, proof.hunks?.unvouched ?? [])
      const flags = [
        ...(proof.guarded.some(({ path }) => path === file.path) ? ['guarded'] : []),
        ...(proof.oldTests.includes(file.path) ? ['old test'] : []),
        ...(untested.size > 0 ? ['untested'] : []),
      ]
      return { file, untested, flags, name: printable(diffs.length > 1 ? `${file.repo}/${file.path}` : file.path) }
    })
  let room = mostInAll
  return flagged
    .sort((a, b) => Math.sign(b.flags.length) - Math.sign(a.flags.length))
    .map((entry) => {
      const length = entry.file.hunks.reduce((sum, { lines }) => sum + lines.length, 0)
      const startsOpen = length <= Math.min(room, mostInFile)
      if (startsOpen) room -= length
      return { ...entry, startsOpen }
    })
}

function Counts({ files }: { files: FileDiff[] }) {
  const sum = (field: 'added' | 'removed') => grouped(files.reduce((total, file) => total + file[field], 0))
  return (
    <span class="counts">
      <span class="good">+{sum('added')}</span> <span class="bad">−{sum('removed')}</span>
    </span>
  )
}

function FileName({ entry: { name, file, flags } }: { entry: Entry }) {
  return (
    <>
      <span class="path">
        <code>{name}</code> <span class="faint">{printable(dotted(file.notes))}</span>
      </span>
      {flags.map((flag) => (
        <Badge key={flag} word={flag} tone="yours" />
      ))}
      <Counts files={[file]} />
    </>
  )
}

interface DiffProps extends Pick<Annotations, 'comments'> {
  diffs: { repo: string; diff: string }[]
  proof: Proof
  /** Goes beside the totals. */
  children?: ComponentChildren
}

export function Diff({ diffs, proof, comments, children }: DiffProps) {
  const entries = useMemo(() => entriesOf(diffs, proof), [diffs, JSON.stringify(proof)])
  const [opened, setOpened] = useState(new Map<string, boolean>())
  const section = useRef<HTMLElement>(null)
  const isOpen = ({ name, startsOpen }: Entry) => opened.get(name) ?? startsOpen
  const set = (some: Entry[], open: boolean) =>
    setOpened(new Map([...opened, ...some.map(({ name }) => [name, open] as const)]))
  const elementOf = (index: number) => section.current?.querySelectorAll('.file')[index]
  const anyOpen = entries.some(isOpen)
  return (
    <section class="diff" aria-label="Diff" ref={section}>
      <header>
        <h3>{plural(entries.length, 'file')}</h3>
        <Counts files={entries.map(({ file }) => file)} />
        {comments && <span class="hint faint">Press a line’s number to comment</span>}
        <div class="buttons">
          {children}
          {entries.length > 1 && (
            <button type="button" onClick={() => set(entries, !anyOpen)}>
              {anyOpen ? 'Fold all' : 'Unfold all'}
            </button>
          )}
        </div>
      </header>
      {entries.length === 0 && <Empty>Nothing differs.</Empty>}
      {entries.length > 2 && (
        <nav class="file-list" aria-label="Files">
          {entries.map((entry, index) => (
            <button
              key={index}
              type="button"
              onClick={() => {
                set([entry], true)
                requestAnimationFrame(() => elementOf(index)?.scrollIntoView())
              }}
            >
              <FileName entry={entry} />
            </button>
          ))}
        </nav>
      )}
      {entries.map((entry, index) => (
        <section key={index} class="file" aria-label={entry.name}>
          <button
            type="button"
            aria-expanded={isOpen(entry)}
            onClick={() => {
              set([entry], !isOpen(entry))
              // Folded from its middle, a file would leave the reader far below it.
              requestAnimationFrame(() => {
                if ((elementOf(index)?.getBoundingClientRect().top ?? 0) < 0) elementOf(index)?.scrollIntoView()
              })
            }}
          >
            <FileName entry={entry} />
          </button>
          {isOpen(entry) && (
            <Lines file={entry.file} untested={entry.untested} comments={comments} namesRepo={diffs.length > 1} />
          )}
        </section>
      ))}
    </section>
  )
}
