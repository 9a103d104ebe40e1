import { setMaxListeners } from 'node:events'
import type { HttpBindings } from '@hono/node-server'
import { Hono } from 'hono'
import { Failure, problemOf } from '../failure.js'
import { limits } from '../limits.js'
import type { Endpoint, Http } from './endpoint.js'
import { endpoints } from './endpoints/index.js'
import { checkHost, checkOrigin, checkToken, refuseWrite } from './guards.js'
import { pageFiles } from './page.js'
import { respondProblem } from './responses.js'
import type { Route } from './route.js'
import type { Service } from './service.js'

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
    if (isOurFault) service.world.warn(`${http.req.method} ${http.req.path}: ${problem.error}`)
    return respondProblem({ ...problem, error: service.world.mask(problem.error) })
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
