import { glance } from '../../support/reviewing.js'
import { workshop } from '../../support/workshop.js'
import { startGitHub } from './server.js'

export const issue = 'https://github.com/example/mind/issues/7'

/** A workshop whose repo is on GitHub, with one task that may merge unattended. */
export async function onGitHub({ brief = {}, ...rest } = {}) {
  const github = await startGitHub()
  const shop = workshop({
    tasks: { a: glance('a') },
    ...rest,
    brief: { 'merge-cap': 1, ...brief },
    repo: { forge: 'github' },
    remotes: true,
  })
  const mind = github.addRepo('example/mind')
  mind.openIssue({ number: 7 })
  return { github, shop, mind, app: github.host(shop.app) }
}
