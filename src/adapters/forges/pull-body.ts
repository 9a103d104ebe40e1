import { createHash } from 'node:crypto'
import { Failure } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip } from '../../text/printable.js'

const blocks = /^<!-- shiftledger (\w+) -->\r?\n(.*?)\r?\n\r?\n<!-- end \1 -->/gms

/** GitHub's editor changes the line endings of all that it saves. */
function checksumOf(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r', '')).digest('hex').slice(0, 12)
}

/**
 * A pull request's body, with `proof` in place of the last one. The marks around a proof hold its checksum, so one
 * that a person has edited is theirs: it stays, with all else, below the new one.
 */
export function withProof(body: string, proof: string): string {
  const text = clip(proof, limits.githubBodyChars / 2)
  const block = `<!-- shiftledger ${checksumOf(text)} -->\n${text}\n\n<!-- end ${checksumOf(text)} -->`
  const last = [...body.matchAll(blocks)].find(([, checksum, inside = '']) => checksumOf(inside) === checksum)
  const updated = last
    ? body.slice(0, last.index) + block + body.slice(last.index + last[0].length)
    : [block, body].filter(Boolean).join('\n\n')
  if (updated.length <= limits.githubBodyChars) return updated
  throw new Failure('gh', 'The pull request’s body has no room for the proof. Shorten it.')
}

/** The middle goes, since a marker may stand at either end. */
export function fitBody(body: string): string {
  if (body.length <= limits.githubBodyChars) return body
  const ending = `\n\n… cut to fit the size limit …\n\n${body.slice(-1000)}`
  return body.slice(0, limits.githubBodyChars - ending.length) + ending
}
