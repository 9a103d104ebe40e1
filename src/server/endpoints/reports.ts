import { postOf, recordPosts } from '../../commands/lease/record.js'
import type { Post } from '../../rules/lease/outbox.js'
import { bodyText, type Endpoint } from '../endpoint.js'
import { respondJson } from '../responses.js'
import { routes } from '../routes.js'
import { contextIn, type Sources } from '../sources.js'

interface Group {
  posts: Post[]
  receipts: ReturnType<typeof recordPosts>
}

/** By service and slot, the group that a post can still join. */
const gathering = new WeakMap<Sources, Map<string, Group>>()

/** Posts that come in one turn of the event loop share a decision, an append and a sync. */
function groupFor(sources: Sources, slot: string): Group {
  const groups = gathering.get(sources) ?? new Map<string, Group>()
  const posts: Post[] = []
  async function record(): Group['receipts'] {
    await new Promise(setImmediate)
    groups.delete(slot)
    return recordPosts(contextIn(await sources.find(slot)), posts)
  }
  const group = groups.get(slot) ?? { posts, receipts: record() }
  gathering.set(sources, groups.set(slot, group))
  return group
}

/** The body is read as an outbox's line is, and not by its schema alone, so that a bad one is recorded too. */
export const reportEndpoint: Endpoint = {
  route: routes.report,
  async answer({ ports, sources }, http) {
    const { slot = '', lease = '' } = http.req.param()
    const post = postOf(ports, lease, await bodyText(http), http.req.header('idempotency-key'))
    const { posts, receipts } = groupFor(sources, slot)
    const index = posts.push(post) - 1
    const seq = (await receipts)[index]
    if (typeof seq !== 'number') throw seq
    return respondJson({ ok: true, seq })
  },
}
