import { limits } from '../../limits.js'
import { request } from '../http.js'

/** What another device can open, as it cannot a file of this machine's. */
export const webLink = (link: string | undefined): string | undefined => (link?.match(/^https?:/) ? link : undefined)

function authorization({ username, password }: URL, token: string | undefined): Record<string, string> {
  if (token) return { authorization: `Bearer ${token}` }
  if (username + password === '') return {}
  return { authorization: `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}` }
}

/** Posts JSON. */
export async function post(url: URL, body: unknown, token?: string): Promise<void> {
  const options = { method: 'POST', headers: authorization(url, token), body, timeoutMs: limits.notifyMs } as const
  const status = await request(url, options, (response) => response.body.dump().then(() => response.statusCode))
  if (status >= 300) throw new Error(`${url.host} answered with HTTP ${status}`)
}
