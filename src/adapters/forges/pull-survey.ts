import { minute } from '../../limits.js'
import type { Repo, Watched } from '../ports/repos.js'
import type { ListedPull, PullHost } from './pull-host.js'
import { surveyInGit } from './survey.js'

/** A host counts in whole seconds, so a poll this soon after an update may have missed another with the same time. */
const settling = minute

async function hasNews({ pullRequest, seen }: Watched, open: ListedPull[]): Promise<boolean> {
  if (!pullRequest || !seen) return true
  const pull = open.find(({ number }) => number === pullRequest.number)
  if (!pull) return seen.state !== 'closed'
  if (pull.headRefOid !== seen.head || pull.updatedAt !== seen.updatedAt) return true
  return Date.parse(seen.at) - Date.parse(pull.updatedAt) < settling || (await pull.checks()) !== seen.checks
}

/** Adds to what git shows the changes whose pull requests have news. */
export async function surveyPulls(host: PullHost, repo: Repo, changes: Watched[]): Promise<Watched[]> {
  const found = await surveyInGit(repo, changes)
  const rest = changes.filter((change) => !change.merge && !found.includes(change))
  const open = rest.length > 0 ? await host.listOpen() : []
  for (const change of rest) if (await hasNews(change, open)) found.push(change)
  return found
}
