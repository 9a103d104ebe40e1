import { expect } from 'vitest'
import { glance, reasonsOf } from '../../support/reviewing.js'
import { scripts, workshop } from '../../support/workshop.js'
import { startGitHub } from './server.js'

export const issue = 'https://github.com/example/mind/issues/7'

/** A workshop whose repo is on GitHub, with one task that may merge unattended. */
export async function onGitHub({ brief = {}, repo = {}, ...rest } = {}) {
  const github = await startGitHub()
  const shop = workshop({
    tasks: { a: glance('a') },
    ...rest,
    brief: { 'merge-cap': 1, ...brief },
    repo: { forge: 'github', ...repo },
    remotes: true,
  })
  const mind = github.addRepo('example/mind')
  mind.openIssue({ number: 7 })
  return { github, shop, mind, app: github.host(shop.app) }
}

/** Waits until the watcher gives this reason for not merging, and returns its words. */
export async function untilHeld(shop, code) {
  const held = () => shop.data('merge.refused').findLast((refusal) => refusal.code === code)
  await expect.poll(held, { message: `waiting for ${code}` }).toBeDefined()
  return held().reason
}

export const outcomeOf = async (run) => reasonsOf(JSON.parse((await run.ended).stdout))

/** A worker whose second session keeps its prompt as repair.txt. */
export const repairer = `[ ! -e a.txt ] || cat > repair.txt; ${scripts.change}`
