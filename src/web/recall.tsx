import type { RecallHit } from '../server/mind-routes.js'
import { routes } from '../server/routes.js'
import { hrefOf, param, setParam, useTitle } from './address.js'
import { call } from './data/api.js'
import { useReply } from './data/use-reply.js'
import { Awaited } from './parts/awaited.js'
import { Badge } from './parts/badge.js'
import { Empty, Panel } from './parts/panel.js'
import { Words } from './parts/text.js'

function hrefOfHit({ slot, task, automation }: RecallHit): string | undefined {
  if (automation) return hrefOf('automations', automation)
  if (slot) return hrefOf('shifts', slot, ...(task ? ['tasks', task] : []))
  return task ? hrefOf('tasks', task) : undefined
}

function Hit({ hit }: { hit: RecallHit }) {
  const href = hrefOfHit(hit)
  return (
    <li class="item">
      <Badge word={hit.kind} />
      <div>
        {href ? <a href={href}>{hit.title}</a> : <b>{hit.title}</b>} <code class="faint">{hit.path ?? hit.slot}</code>
        <p class="soft">
          <Words text={hit.excerpt} />
        </p>
      </div>
    </li>
  )
}

function Hits({ query }: { query: string }) {
  const level = param('level') === '2' ? 2 : 1
  const reply = useReply(() => call(routes.recall, {}, { query: { query, level } }), [query, level])
  const filter = (
    <label class="check">
      <input type="checkbox" checked={level === 1} onChange={() => setParam('level', level === 1 ? '2' : '')} />
      Digests and outputs too
    </label>
  )
  return (
    <Panel title="Found" count={reply.value?.hits.length} aside={filter}>
      <Awaited reply={reply}>
        {({ hits }) =>
          hits.length === 0 ? (
            <Empty>Nothing on record matches “{query}”.</Empty>
          ) : (
            <ol class="rows">
              {hits.map((hit) => (
                <Hit key={hit.id} hit={hit} />
              ))}
            </ol>
          )
        }
      </Awaited>
    </Panel>
  )
}

export function Recall({ query }: { query: string }) {
  useTitle(query || 'Recall')
  return (
    <div class="stack">
      <h1>Recall</h1>
      <form
        class="controls"
        onSubmit={(event) => {
          event.preventDefault()
          location.hash = hrefOf('recall', String(new FormData(event.currentTarget).get('query')).trim())
        }}
      >
        <input
          key={query}
          name="query"
          type="search"
          aria-label="Search the record"
          placeholder="Did we already do this?"
          defaultValue={query}
          required
        />
        <button type="submit" class="primary">
          Search
        </button>
      </form>
      {query ? (
        <Hits query={query} />
      ) : (
        <p class="soft">
          Searches tasks, proofs, digests and automations. Try{' '}
          <a href={hrefOf('recall', 'what did last night find?')}>what did last night find?</a>
        </p>
      )}
    </div>
  )
}
