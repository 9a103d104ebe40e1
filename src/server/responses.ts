import type { ErrorReply } from './replies.js'

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' blob: data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ')

/** Only the page may run or load anything: a worker's figure, opened by its address, is inert. */
export function headersFor(type: string): Record<string, string> {
  return {
    'content-type': type,
    'content-security-policy': type.startsWith('text/html') ? policy : "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
  }
}

export function respond(type: string, body: string | Uint8Array, status = 200, more = {}): Response {
  return new Response(body as string | Uint8Array<ArrayBuffer>, { status, headers: { ...headersFor(type), ...more } })
}

export function respondJson(value: unknown, status = 200, more = {}): Response {
  return respond('application/json', JSON.stringify(value), status, more)
}

/** By a failure's code. Any other is a refusal: the request was sound, but the shift's state does not allow it. */
const statuses: [RegExp, number][] = [
  [/^(usage|bad-request|line-rejected)$/, 400],
  [/^(unauthorized|lease-ended)$/, 401],
  [/^(wrong-host|wrong-origin|read-only)$/, 403],
  [/^no-(route|shift|task|lease|draft|push|figure|automation|run|proposal)$/, 404],
  [/^wrong-method$/, 405],
  [/^body-too-large$/, 413],
  [/^too-many-lines$/, 429],
  [/^(ledger-locked|store-unreachable|closing)$/, 503],
  [/^(ledger-|store-|unexpected$)/, 500],
]

export function respondProblem(problem: ErrorReply, more = {}): Response {
  const status = statuses.find(([codes]) => codes.test(problem.code))?.[1] ?? 409
  return respondJson(problem, status, { ...more, ...(status === 401 && { 'www-authenticate': 'Bearer' }) })
}
