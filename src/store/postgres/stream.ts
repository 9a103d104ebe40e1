import { genesis, hashDue } from '../../events/chain.js'
import type { Head } from '../../events/values.js'
import type { LedgerEvent } from '../../events/vocabulary.js'
import { limits } from '../../limits.js'
import { decodeLines } from '../decode.js'
import { damaged } from '../failures.js'
import type { Batch, Cursor } from '../log.js'
import { advance, type Progress } from '../progress.js'
import type { Database, Query } from './database.js'

/** One ledger's rows, and how far this process has checked them. */
export interface Stream {
  name: string
  key: string
  database: Database
  progress: Progress
}

interface Page {
  bytes: Buffer
  isLast: boolean
}

const pageRows = 1000
const pageText = `
  SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::float8 AS now,
    (SELECT coalesce(max(seq), 0) FROM shiftledger.lines WHERE stream = $1)::float8 AS head,
    max(seq)::float8 AS last,
    string_agg(line || E'\\n', '' ORDER BY seq) AS lines
  FROM (
    SELECT seq, line, sum(octet_length(line)) OVER (ORDER BY seq) - octet_length(line) AS before
    FROM shiftledger.lines WHERE stream = $1 AND seq > $2 ORDER BY seq LIMIT ${pageRows}
  ) AS page WHERE before < ${limits.ledgerLineBytes}`

/** The next lines after a seq, bounded in number and in size. */
export async function readPage(query: Query, { name, key, database }: Stream, after: number): Promise<Page> {
  type Row = { now: number; head: number; last: number | null; lines: string | null }
  const hasTables = await database.hasTables(query)
  const asked = Date.now()
  const [row] = hasTables ? await query<Row>({ name: 'page', text: pageText, values: [key, after] }) : []
  if (row) database.clock.hear(row.now, asked)
  const head = row?.head ?? 0
  if (head < after) throw damaged(name, after, 'the line was here before, and the database no longer has it')
  return { bytes: Buffer.from(row?.lines ?? ''), isLast: (row?.last ?? head) === head }
}

/** The checked lines after a cursor, from pages that `read` fetches. */
export async function* scan(
  stream: Stream,
  from: Cursor,
  read: (after: number) => Promise<Page>,
): AsyncGenerator<Batch> {
  for (let cursor = from, isLast = false; !isLast; ) {
    const page = await read(cursor.seq)
    for (const batch of decodeLines(stream.name, cursor, page.bytes)) {
      advance(stream.progress, batch)
      cursor = batch.cursor
      yield batch
    }
    isLast = page.isLast
  }
}

/** Whether the line at this seq has this hash, and follows from the line before it. */
export async function holds(query: Query, { key, database }: Stream, { seq, hash }: Head): Promise<boolean> {
  if (!(await database.hasTables(query))) return false
  const text = 'SELECT line FROM shiftledger.lines WHERE stream = $1 AND seq IN ($2::bigint - 1, $2) ORDER BY seq'
  const lines = (await query<{ line: string }>({ text, values: [key, seq] })).map(({ line }) => line)
  const [previous, line] = seq === 1 ? [genesis.hash, lines[0]] : [lines[0]?.slice(-66, -2), lines[1]]
  return previous !== undefined && line?.endsWith(`${hash}"}`) === true && hashDue(previous, line) === hash
}

/** The first checked event with each of these ids, by id in upper case. */
export async function findEvents(
  query: Query,
  stream: Stream,
  ids: string[],
  head: Head,
): Promise<Map<string, LedgerEvent>> {
  const text = `SELECT DISTINCT ON (id) id, line FROM shiftledger.lines
    WHERE id = ANY ($3) AND stream = $1 AND seq <= $2 ORDER BY id, seq`
  const values = [stream.key, head.seq, ids.map((id) => id.toUpperCase())]
  const rows = ids.length > 0 ? await query<{ id: string; line: string }>({ text, values }) : []
  return new Map(rows.map(({ id, line }) => [id, JSON.parse(line)]))
}

/** One statement and one round trip. False, with nothing written, when the stream does not end at `head`. */
export async function insertLines(
  query: Query,
  { key }: Stream,
  head: Head,
  ids: string[],
  lines: string,
): Promise<boolean> {
  const [row] = await query<{ added: boolean }>({
    name: 'append',
    text: 'SELECT shiftledger.append($1, $2, $3, $4, $5) AS added',
    values: [key, head.seq, head.hash, ids.join('\n').toUpperCase(), lines.slice(0, -1)],
  })
  return row?.added === true
}

/** Holds other writers off until the transaction ends. `shiftledger.append` takes the same lock. */
export async function lock(query: Query, { key }: Stream): Promise<void> {
  await query({ text: 'SELECT pg_advisory_xact_lock(hashtextextended($1, 0))', values: [key] })
}
