import type { RepoConfig } from '../../documents/config.js'
import type { IssueReference } from '../../documents/issue-reference.js'
import { quoted } from '../../documents/spelling.js'
import { Failure, hasCode } from '../../failure.js'
import { targetOf } from '../forges/gh.js'
import { giteaOf } from '../forges/gitea-api.js'
import type { Issues } from '../ports/issues.js'
import { getIssue, giteaIssues, githubIssues, type IssueHost, readHosted } from './hosted.js'
import { closeInLinear, isClosedInLinear, labelledInLinear, linearIdAt, readLinear } from './linear.js'

/** The issues of a repo or, given an OWNER/REPO, of that one on its server. One that plain git merges may be on GitHub. */
async function hostOf(repo: RepoConfig | undefined, slug?: string): Promise<IssueHost> {
  const other = slug === undefined ? {} : { slug }
  if (repo?.forge === 'gitea') return giteaIssues({ ...(await giteaOf(repo)), ...other })
  const target =
    repo && (await targetOf(repo).catch((error) => (hasCode(error, 'no-remote') ? undefined : Promise.reject(error))))
  if (target && (repo?.forge === 'github' || target.host === 'github.com')) return githubIssues({ ...target, ...other })
  if (slug) return githubIssues({ host: 'github.com', slug })
  const why = repo ? `${repo.name} has no remote on GitHub, nor \`forge: gitea\`` : 'No repo is configured'
  throw new Failure('no-tracker', `${why}, so its issues cannot be found. Give the issue's whole address.`)
}

/** Each repo that has a tracker, with it. */
async function hostsOf(repos: RepoConfig[]): Promise<{ repo: RepoConfig; host: IssueHost }[]> {
  const found = await Promise.allSettled(repos.map(async (repo) => ({ repo, host: await hostOf(repo) })))
  return found.flatMap((it) => (it.status === 'fulfilled' ? it.value : []))
}

const isSame = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase()
const hostedAddress = /^(https?:\/\/\S+)\/(\w[\w.-]*\/(?!\.+\/)[\w.-]+)\/(?:issues|pulls?)\/(\d{1,9})\/?(?:[?#]\S*)?$/i

type Place = { linear: string } | { host: IssueHost; number: number }

async function locate(repos: RepoConfig[], reference: IssueReference): Promise<Place> {
  if ('linear' in reference) return reference
  if ('number' in reference) return { host: await hostOf(repos[0], reference.slug), number: reference.number }
  const linear = linearIdAt(reference.address)
  if (linear) return { linear }
  const [, root = '', slug, number] = hostedAddress.exec(reference.address) ?? []
  const neighbour = (await hostsOf(repos)).find(({ host }) => isSame(host.root, root))?.repo
  if (neighbour || /^https:\/\/(www\.)?github\.com$/i.test(root))
    return { host: await hostOf(neighbour, slug), number: Number(number) }
  const known = 'GitHub, Linear, or the server of a repo with `forge: github` or `forge: gitea`'
  throw new Failure('no-tracker', `${quoted(reference.address)} is not the address of an issue on ${known}.`)
}

async function isClosed(place: Place): Promise<boolean> {
  if ('linear' in place) return isClosedInLinear(place.linear)
  return (await getIssue(place.host, place.number)).state === 'closed'
}

export const issues: Issues = {
  async read(repos, reference) {
    const place = await locate(repos, reference)
    if ('linear' in place) return readLinear(place.linear)
    const { root, slug } = place.host
    const own = (await hostsOf(repos)).find(({ host }) => isSame(host.root, root) && isSame(host.slug, slug))
    return readHosted(place.host, place.number, own?.repo.name)
  },

  async labelled([repo], label, linearTeam) {
    if (linearTeam) return (await labelledInLinear(linearTeam, label)).map((linear) => ({ linear }))
    const host = await hostOf(repo)
    const found = (await host.labelled(label)).filter(({ pull_request }) => !pull_request)
    return found
      .sort((a, b) => a.number - b.number)
      .map(({ number }) => ({ number, repo: repo?.name, slug: undefined }))
  },

  isClosed: async (repos, address) => isClosed(await locate(repos, { address })),

  async close(repos, address) {
    const place = await locate(repos, { address })
    if ('linear' in place) return closeInLinear(place.linear)
    // Closing again would make "completed" of a person's "not planned".
    if (!(await isClosed(place))) await place.host.close(place.number)
  },
}
