import * as z from 'zod'
import type { RepoConfig } from '../../documents/config.js'
import { Failure, messageOf } from '../../failure.js'
import { limits } from '../../limits.js'
import { clip, oneLine } from '../../text/printable.js'
import { request } from '../http.js'
import { hostedRemote, sshHostOf } from './remote.js'

/** One repo on a Gitea or a Forgejo. */
export interface Gitea {
  /** The server's address, with no slash at its end. */
  root: string
  /** OWNER/REPO. */
  slug: string
  tokenVariable: string
}

type Method = Parameters<typeof request>[1]['method']

interface Reply {
  status: number
  text: string
  /** How many items the whole list has, where the server says. */
  total: number
}

/** A server may live under a path. */
const hostedUrl =
  /^(?:\w+:\/\/)?(?:[^@/]+@)?(\w[\w.-]*)(?::\d+\/|:\/?|\/)(?:[\w.~-]+\/)*?([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/

const rootOf = ({ origin, pathname }: URL): string => origin + pathname.replace(/\/+$/, '')

export async function giteaOf(repo: RepoConfig): Promise<Gitea> {
  const { url, host, slug } = await hostedRemote(repo, hostedUrl)
  const address =
    repo.url ?? (/^https?:/i.test(url) ? url.slice(0, url.lastIndexOf(slug)) : `https://${await sshHostOf(host)}`)
  return { root: rootOf(new URL(address)), slug, tokenVariable: repo.token_env ?? 'GITEA_TOKEN' }
}

const issueUrlPattern = /^(https?:\/\/\S+)\/(\w[\w.-]*\/(?!\.+\/)[\w.-]+)\/(?:issues|pulls)\/(\d+)\/?(?:[?#]\S*)?$/i

/** The issue at an address, if that is on the server of one of these repos. A token is sent to no other. */
export async function giteaIssueAt(
  url: string,
  repos: RepoConfig[],
): Promise<{ gitea: Gitea; number: number } | undefined> {
  const [, root = '', slug, number] = issueUrlPattern.exec(url.trim()) ?? []
  if (!slug || !URL.canParse(root)) return undefined
  for (const repo of repos.filter(({ forge }) => forge === 'gitea')) {
    const gitea = await giteaOf(repo).catch(() => undefined)
    if (gitea?.root === rootOf(new URL(root))) return { gitea: { ...gitea, slug }, number: Number(number) }
  }
  return undefined
}

/** A path is the repo's own, unless it starts with a slash. Any answer but a refused login is returned. */
export async function tryGitea(gitea: Gitea, method: Method, path: string, body?: object): Promise<Reply> {
  const { root, slug, tokenVariable } = gitea
  const token = process.env[tokenVariable]?.trim()
  const mend = `Make one at ${root}/user/settings/applications that may write repositories and issues, and read organisations.`
  if (!token) throw new Failure('gitea-login', `$${tokenVariable} holds no token. ${mend}`)
  const url = new URL(`${root}/api/v1${path.startsWith('/') ? path : `/repos/${slug}${path && `/${path}`}`}`)
  const options = { method, headers: { authorization: `token ${token}` }, body, timeoutMs: limits.giteaReplyMs }
  const reply = await request(url, options, async ({ statusCode, headers, body }) => ({
    status: statusCode,
    text: await body.text(),
    total: Number(headers['x-total-count']),
  })).catch((error) => {
    throw new Failure('gitea', messageOf(error))
  })
  if (reply.status !== 401 && !(reply.status === 403 && reply.text.includes('scope'))) return reply
  throw new Failure('gitea-login', `${root} rejected the token in $${tokenVariable}: ${messageIn(reply)}. ${mend}`)
}

function parsed<Value>({ text }: Reply, schema: z.ZodType<Value>): z.ZodSafeParseResult<Value> | undefined {
  try {
    return schema.safeParse(JSON.parse(text))
  } catch {
    return undefined
  }
}

export function messageIn(reply: Reply): string {
  return clip(oneLine(parsed(reply, z.object({ message: z.string() }))?.data?.message || 'no reason given'), 300)
}

export function giteaFailure({ root, slug }: Gitea, path: string, reply: Reply): Failure {
  const code = { 404: 'not-found', 429: 'rate-limited' }[reply.status] ?? 'gitea'
  const asked = path.startsWith('/') ? path : `${slug}/${path}`
  return new Failure(code, `${root} answered HTTP ${reply.status} about ${asked}: ${messageIn(reply)}`)
}

export function valueIn<Value>(gitea: Gitea, path: string, reply: Reply, schema: z.ZodType<Value>): Value {
  if (reply.status >= 300) throw giteaFailure(gitea, path, reply)
  const result = parsed(reply, schema)
  if (result?.success) return result.data
  const why = result ? z.prettifyError(result.error) : "it is not JSON. Is the repo's `url` a Gitea's?"
  throw new Failure('gitea', `The answer of ${gitea.root} about ${path} was not understood: ${why}`)
}

/** What does not exist, or may not be seen, is a Failure with the code `not-found`. */
export async function askGitea<Value>(
  gitea: Gitea,
  method: Method,
  path: string,
  schema: z.ZodType<Value>,
  body?: object,
): Promise<Value> {
  return valueIn(gitea, path, await tryGitea(gitea, method, path, body), schema)
}

/** Every page of a list. A server has its own largest page, so a short one is not the last. */
export async function listGitea<Item>(gitea: Gitea, path: string, item: z.ZodType<Item>): Promise<Item[]> {
  const items: Item[] = []
  for (let page = 1; page <= limits.forgePages; page++) {
    const reply = await tryGitea(gitea, 'GET', `${path}${path.includes('?') ? '&' : '?'}limit=50&page=${page}`)
    const found = valueIn(gitea, path, reply, z.array(item).nullable()) ?? []
    if (items.push(...found) >= reply.total || found.length === 0) return items
  }
  throw new Failure('gitea', `${gitea.slug}/${path} has more than ${limits.forgePages} pages.`)
}
