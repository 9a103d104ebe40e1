import { routes } from '../../server/routes.js'
import { printable } from '../../text/printable.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { Awaited } from '../parts/awaited.js'
import { useSome } from '../parts/use-some.js'

const kinds: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk' }

/** Git's lines, less those of a file's header that only repeat its name. */
function linesOf(diff: string): { kind?: string; text: string }[] {
  let inHeader = false
  return printable(diff)
    .trimEnd()
    .split('\n')
    .flatMap((text) => {
      const file = text.match(/^diff --git .* "?b\/(.*?)"?$/)?.[1]
      if (file !== undefined || text.startsWith('@@')) inHeader = file !== undefined
      if (file !== undefined) return { kind: 'file', text: file }
      if (inHeader) return /^(index|---|\+\+\+) /.test(text) ? [] : { kind: 'hunk', text }
      return { kind: kinds[text.charAt(0)], text }
    })
}

function RepoDiff({ repo, diff }: { repo: string; diff: string }) {
  const [lines, more] = useSome(linesOf(diff), 400)
  return (
    <section class="diff" aria-label={`Diff of ${repo}`}>
      {lines.map(({ kind, text }, index) => (
        <div key={index} class={kind}>
          {kind === 'file' ? `${repo} / ${text}` : text}
        </div>
      ))}
      {more}
    </section>
  )
}

/** `heads` names the commits, so that a branch that moves is read again. */
export function Diff({ slot, task, heads }: { slot: string; task: string; heads: string }) {
  const reply = useReply(() => call(routes.diff, { slot, task }), [slot, task, heads])
  return <Awaited reply={reply}>{({ diffs }) => diffs.map((it) => <RepoDiff key={it.repo} {...it} />)}</Awaited>
}
