import { routes } from '../../server/routes.js'
import { capital } from '../../text/wording.js'
import { hrefOf, useTitle } from '../address.js'
import { call } from '../data/api.js'
import { useReply } from '../data/use-reply.js'
import { localTimes } from '../format.js'
import { Awaited } from '../parts/awaited.js'
import { StandingBadge } from '../parts/badge.js'
import { Empty, Panel } from '../parts/panel.js'
import { Output, Words } from '../parts/text.js'

/** Not rendered, so that the person reads all that a worker will: an imported text may hide words in its markup. */
export function TaskFile({ id }: { id: string }) {
  useTitle(id)
  const reply = useReply(() => call(routes.task, { task: id }), [id])
  return (
    <Awaited reply={reply}>
      {({ title, standing, reason, path, slot, text }) => (
        <div class="stack narrow">
          <header class="masthead">
            <div>
              <div class="title">
                <h1>{title}</h1>
                <StandingBadge standing={standing} />
              </div>
              <p class="soft">
                <Words text={capital(localTimes(reason))} />
              </p>
            </div>
            {slot && (
              <a class="button" href={hrefOf('shifts', slot, 'tasks', id)}>
                Open in {slot}
              </a>
            )}
          </header>
          <Panel title="As its worker reads it" aside={<code>{path}</code>}>
            {text ? (
              <Output label="The task" text={text} />
            ) : (
              <Empty>Its file is no longer among the open tasks.</Empty>
            )}
          </Panel>
        </div>
      )}
    </Awaited>
  )
}
