import type { RepoConfig } from '../../documents/config.js'
import type { IssueReference } from '../../documents/issue-reference.js'
import { quoted } from '../../documents/spelling.js'
import { Failure, hasCode } from '../../failure.js'
import { parseIssueUrl, targetOf } from '../forges/gh.js'
import { giteaIssueAt, giteaOf } from '../forges/gitea-api.js'
import { fitBody } from '../forges/pull-body.js'
import type { Issues } from '../ports/issues.js'
import { getIssue, giteaIssues, githubIssues, type IssueHost, isClosedOn, readHosted, setStateOn } from './hosted.js'
import { isClosedInLinear, labelledInLinear, linearIdAt, readLinear, setStateInLinear } from './linear.js'

/** The issues of a repo or, given an OWNER/REPO, of that one on its server. One that plain git merges may be on GitHub. */
async function hostOf(repo: RepoConfig | undefined, slug?: string): Promise<IssueHost> {
  const other = slug === undefined ? {} : { slug }
  if (repo?.forge === 'gitea') return giteaIssues({ ...(await giteaOf(repo)), ...other })
  const target =
    repo && (await targetOf(repo).catch((error) => (hasCode(error, 'no-remote') ? undefined : Promise.reject(error))))
  if (target && (repo?.forge === 'github' || target.host === 'github.com')) return githubIssues({ ...target, ...other })
  const why = repo ? `${repo.name} has no remote on GitHub, nor \`forge: gitea\`` : 'No repo is configured'
  throw new Failure('no-tracker', `${why}, so its issues cannot be found. Give the issue's whole address.`)
}

/** The same, where a person who names an OWNER/REPO and has no tracker means GitHub. */
function hostOrGitHub(repo: RepoConfig | undefined, slug: string | undefined): Promise<IssueHost> {
  return hostOf(repo, slug).catch((error) =>
    slug && hasCode(error, 'no-tracker') ? githubIssues({ host: 'github.com', slug }) : Promise.reject(error),
  )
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
  if ('number' in reference) return { host: await hostOrGitHub(repos[0], reference.slug), number: reference.number }
  const linear = linearIdAt(reference.address)
  if (linear) return { linear }
  const [, root = '', slug, number] = hostedAddress.exec(reference.address) ?? []
  const neighbour = (await hostsOf(repos)).find(({ host }) => isSame(host.root, root))?.repo
  if (neighbour || /^https:\/\/(www\.)?github\.com$/i.test(root))
    return { host: await hostOrGitHub(neighbour, slug), number: Number(number) }
  const known = 'GitHub, Linear, or the server of a repo with `forge: github` or `forge: gitea`'
  throw new Failure('no-tracker', `${quoted(reference.address)} is not the address of an issue on ${known}.`)
}

/** A digest needs no configuration to reach GitHub, or any other host that gh is logged in to. */
async function locateDigest(repos: RepoConfig[], address: string): Promise<{ host: IssueHost; number: number }> {
  const onGitea = await giteaIssueAt(address, repos)
  if (onGitea) return { host: giteaIssues(onGitea.gitea), number: onGitea.number }
  const { target, number } = parseIssueUrl(address)
  return { host: githubIssues(target), number: Number(number) }
}

async function setState(repos: RepoConfig[], address: string, state: 'open' | 'closed'): Promise<void> {
  const place = await locate(repos, { address })
  return 'linear' in place ? setStateInLinear(place.linear, state) : setStateOn(place.host, place.number, state)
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

  async isClosed(repos, reference) {
    if ('number' in reference) return isClosedOn(await hostOf(repos[0], reference.slug), reference.number)
    const place = await locate(repos, reference)
    return 'linear' in place ? isClosedInLinear(place.linear) : isClosedOn(place.host, place.number)
  },

  close: (repos, address) => setState(repos, address, 'closed'),

  reopen: (repos, address) => setState(repos, address, 'open'),

  async findComment(repos, address, marker) {
    const { host, number } = await locateDigest(repos, address)
    // Gitea answers for the comments of a missing issue with an error of its own.
    await getIssue(host, number).catch((error) => {
      throw hasCode(error, 'no-issue') ? new Failure('bad-issue', `${error.message} Mend the brief's issue.`) : error
    })
    return (await host.comments(number)).find(({ body }) => body.includes(marker))?.html_url
  },

  async comment(repos, address, body) {
    const { host, number } = await locateDigest(repos, address)
    return host.comment(number, fitBody(body))
  },
}
