import type { HttpBindings } from '@hono/node-server'
import type { Context } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type * as z from 'zod'
import { complaintOf } from '../events/envelope.js'
import { Failure, messageOf } from '../failure.js'
import { limits } from '../limits.js'
import { respondJson } from './responses.js'
import type { BodyOf, ParamsOf, QueryOf, ReplyOf, Route } from './route.js'
import type { Service } from './service.js'

export type Http = Context<{ Bindings: HttpBindings }>

/** A route and its code. It is reached only by a request that has passed the guards. */
export interface Endpoint {
  route: Route
  answer(service: Service, http: Http): Promise<Response>
}

interface Input<R extends Route> {
  params: ParamsOf<R>
  query: QueryOf<R>
  body: BodyOf<R>
  http: Http
}

function refuseBody(): never {
  throw new Failure('body-too-large', `A request's body may have ${limits.requestBytes} bytes.`)
}

const countBytes = bodyLimit({ maxSize: limits.requestBytes, onError: refuseBody })

/** Counting a body as it streams in is slow, and is needed only when its length was not declared. */
export async function bodyText(http: Http): Promise<string> {
  const declared = http.env.incoming.headers['content-length']
  if (Number(declared) > limits.requestBytes) refuseBody()
  if (declared === undefined) await countBytes(http, async () => undefined)
  return http.req.text()
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}')
  } catch (error) {
    throw new Failure('bad-request', `The body is not JSON: ${messageOf(error)}`)
  }
}

export function checked<Schema extends z.ZodType>(schema: Schema, value: unknown, part: string): z.output<Schema> {
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  throw new Failure('bad-request', `${complaintOf(schema, value, part)}`)
}

/** Gives a route its code, which gets checked input and returns what the route promises. */
export function endpoint<R extends Route>(
  route: R,
  context: (service: Service, input: Input<R>) => Promise<ReplyOf<R> | Response>,
): Endpoint {
  return {
    route,
    async answer(service, http) {
      const query = route.query && checked(route.query, http.req.query(), 'query')
      const body = route.body && checked(route.body, jsonOf(await bodyText(http)), 'body')
      const reply = await context(service, { params: http.req.param(), query, body, http } as Input<R>)
      return reply instanceof Response ? reply : respondJson(reply)
    },
  }
}
