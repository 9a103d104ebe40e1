import { setMaxListeners } from 'node:events'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { HttpBindings } from '@hono/node-server'
import { Hono } from 'hono'
import { packageRoot } from '../adapters/installation.js'
import { Failure, problemOf } from '../failure.js'
import { limits } from '../limits.js'
import { type Endpoint, endpoint, type Http } from './endpoint.js'
import { controlEndpoints } from './endpoints/control.js'
import { eveningEndpoints } from './endpoints/evening.js'
import { eventEndpoints } from './endpoints/events.js'
import { mindEndpoints } from './endpoints/mind.js'
import { reportEndpoint } from './endpoints/reports.js'
import { reviewEndpoints } from './endpoints/review.js'
import { shiftEndpoints } from './endpoints/shifts.js'
import { taskEndpoints } from './endpoints/tasks.js'
import { checkHost, checkOrigin, checkToken, refuseWrite } from './guards.js'
import { openApiOf } from './openapi.js'
import { respond, respondJson, respondProblem } from './responses.js'
import type { Route } from './route.js'
import { routes } from './routes.js'
import type { Service } from './service.js'

/** Whatever is listed here is guarded, counted and described. */
export const endpoints: Endpoint[] = [
  ...shiftEndpoints,
  ...eventEndpoints,
  ...taskEndpoints,
  ...controlEndpoints,
  ...reviewEndpoints,
  ...eveningEndpoints,
  ...mindEndpoints,
  reportEndpoint,
  endpoint(routes.openapi, async () => respondJson(openApiOf(endpoints.map(({ route }) => route)))),
]

function file(path: string, name: string, type: string): Endpoint {
  return {
    route: { method: 'get', path, summary: name, token: 'none', reply: type },
    answer: async () => respond(`${type}; charset=utf-8`, await readFile(join(packageRoot, 'dist', 'web', name))),
  }
}

/** The page's own files hold no data, so they need no token. */
export const pageFiles: Endpoint[] = [
  file('/', 'index.html', 'text/html'),
  file('/app.js', 'app.js', 'text/javascript'),
  file('/app.css', 'app.css', 'text/css'),
]

export type App = Hono<{ Bindings: HttpBindings }>

function admit({ access, driver, closing }: Service, { token, method }: Route, http: Http): void {
  const { host, origin, authorization } = http.env.incoming.headers
  checkHost(access, host)
  checkOrigin(access, host, origin)
  if (token === undefined) checkToken(access.token, authorization, 'the token that `serve` printed')
  if (method === 'post' && !driver) refuseWrite()
  if (token === 'lease') {
    const { slot = '', lease = '' } = http.req.param()
    checkToken(access.leaseToken?.(slot, lease), authorization, 'this lease’s $SHIFTLEDGER_REPORT_TOKEN')
  }
  if (closing.aborted) throw new Failure('closing', 'The service is shutting down.')
}

async function answer(service: Service, endpoint: Endpoint, http: Http): Promise<Response> {
  try {
    admit(service, endpoint.route, http)
    return await endpoint.answer(service, http)
  } catch (error) {
    const problem = problemOf(error)
    const isOurFault = problem.code === 'unexpected' && !http.env.outgoing.destroyed
    if (isOurFault) service.ports.warn(`${http.req.method} ${http.req.path}: ${problem.error}`)
    return respondProblem({ ...problem, error: service.ports.mask(problem.error) })
  }
}

function notFound(app: App, { req: { method, path } }: Http): Response {
  const allow = ['GET', 'POST'].filter((other) => app.router.match(other, path)[0].length > 0).join(', ')
  return allow
    ? respondProblem({ ok: false, code: 'wrong-method', error: `${path} takes ${allow}, not ${method}.` }, { allow })
    : respondProblem({ ok: false, code: 'no-route', error: `There is no ${path}. /openapi.json lists the routes.` })
}

export function appOf(service: Service): App {
  const app: App = new Hono()
  // Each stream listens for the shutdown.
  setMaxListeners(2 * limits.connections, service.closing)
  for (const endpoint of [...endpoints, ...pageFiles]) {
    const { method, path } = endpoint.route
    app[method](path, async (http) => {
      const response = await answer(service, endpoint, http)
      service.metrics.requests.inc({ route: path, status: response.status })
      return response
    })
  }
  return app.notFound((http) => notFound(app, http))
}
