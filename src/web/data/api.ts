import { Failure } from '../../failure.js'
import type { ErrorReply } from '../../server/replies.js'
import { type BodyOf, type ParamsOf, pathOf, type QueryOf, type ReplyOf, type Route } from '../../server/route.js'
import { token } from './token.js'

interface Extras<R extends Route> {
  query?: Partial<QueryOf<R>>
  body?: BodyOf<R>
  headers?: Record<string, string>
  signal?: AbortSignal
}

async function failureOf(response: Response): Promise<Failure> {
  const reply: Partial<ErrorReply> = await response.json().catch(() => ({}))
  return new Failure(reply.code ?? 'unreachable', reply.error ?? `The service answered ${response.status}.`)
}

/** Calls a route of the service that sent this page. A refusal is thrown, with the service's own words. */
export async function call<R extends Route>(
  route: R,
  params: ParamsOf<R>,
  extras: Extras<R> = {},
): Promise<ReplyOf<R>> {
  const { query = {}, body, headers, signal } = extras
  const search = new URLSearchParams(Object.entries(query).map(([name, value]) => [name, String(value)]))
  const response = await fetch(`.${pathOf(route, params)}${search.size > 0 ? `?${search}` : ''}`, {
    method: route.method,
    headers: {
      // No token has any other character, and `fetch` throws on some.
      authorization: `Bearer ${token().replace(/[^!-~]/g, '')}`,
      ...(route.method === 'post' && { 'content-type': 'application/json' }),
      ...headers,
    },
    body: route.method === 'post' ? JSON.stringify(body ?? {}) : null,
    signal,
  }).catch(({ name }: Error) => {
    if (name === 'TimeoutError') throw new Failure('unreachable', 'The service does not answer.')
    throw new Failure('unreachable', 'The service cannot be reached. Is `shiftledger serve` still running?')
  })
  if (!response.ok) throw await failureOf(response)
  return (typeof route.reply === 'string' ? response : await response.json()) as ReplyOf<R>
}
