import type { ComponentChildren } from 'preact'
import type { Reply } from '../data/use-reply.js'
import { Problem } from './notice.js'
import { Empty } from './panel.js'

/** A reply once it has come; until then that it is on its way, or why not. */
export function Awaited<Value>({
  reply,
  children,
}: {
  reply: Reply<Value>
  children(value: Value): ComponentChildren
}) {
  return (
    <>
      {reply.error && <Problem error={reply.error} again={reply.again} />}
      {reply.value === undefined ? !reply.error && <Empty>Loading…</Empty> : children(reply.value)}
    </>
  )
}
