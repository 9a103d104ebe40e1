import { setTimeout as sleep } from 'node:timers/promises'
import { onTestFinished } from 'vitest'
import { glance } from '../../support/reviewing.js'
import { workshop } from '../../support/workshop.js'

/** Reports what `app.ci(pull)` says on each new head of an open pull request, until the test ends. */
function runCi(app) {
  const checked = new Set()
  let isOver = false
  const running = (async () => {
    for (; !isOver; await sleep(500)) {
      for (const pull of await app.api('GET', 'pulls?state=open')) {
        if (!checked.has(pull.head.sha)) await app.report(pull.head.sha, await app.ci(pull))
        checked.add(pull.head.sha)
      }
    }
  })()
  onTestFinished(() => {
    isOver = true
    return running
  })
}

/** A workshop whose repo is on Gitea, with a CI that passes, and one task that may merge unattended. */
export async function onGitea(gitea, { brief = {}, repo = {}, ...rest } = {}) {
  const shop = workshop({
    tasks: { a: glance('a') },
    ...rest,
    brief: { 'merge-cap': 1, ...brief },
    repo: { forge: 'gitea', ...repo },
    remotes: true,
  })
  const app = Object.assign(await gitea.host(shop.app), { ci: (_pull) => ({ unit: 'success' }) })
  runCi(app)
  return { shop, app }
}
