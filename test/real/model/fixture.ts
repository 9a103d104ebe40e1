// A Mind, a repo and an environment in which a real agent talks to a scripted model.
import { join } from 'node:path'
import { commit, writeFiles } from '../../support/git.js'
import { scratch } from '../../support/scratch.js'
import { workshop } from '../../support/workshop.js'
import { pathWith } from '../programs.js'
import type { Script } from './script.js'
import { scriptedModel } from './server.js'

export const kinds = ['claude', 'codex'] as const

/** A project whose `npm test` listens on loopback and starts a child, which a sandbox may forbid. */
export const project = {
  'package.json': JSON.stringify({ private: true, scripts: { test: 'node test.cjs' } }),
  'test.cjs': `const server = require('node:net').createServer().listen(0, '127.0.0.1', () => {
  console.log(require('node:child_process').execSync('echo 2 tests pass').toString())
  server.close()
})\n`,
}

/** With no network, these keep Codex for 5 s at each exit. In the sandbox they stay on, to show that nothing is denied. */
const quietCodex = 'plugins = false\n[analytics]\nenabled = false\n'

/** The variables of a person who has this agent and no other, in a new home folder. Its own retries are cut short. */
export function agentEnvironment(kind, { url }, { subscription = false, confined = false } = {}) {
  const folder = scratch()
  const PATH = pathWith(kind)
  if (kind === 'opencode') {
    const settings = { provider: { anthropic: { options: { baseURL: `${url}/v1` } } } }
    writeFiles(folder, { 'config/opencode/opencode.json': JSON.stringify(settings) })
    const folders = ['config', 'data', 'state', 'cache'].map((it) => [`XDG_${it.toUpperCase()}_HOME`, join(folder, it)])
    return { PATH, ...Object.fromEntries(folders), ANTHROPIC_API_KEY: 'dummy' }
  }
  if (kind === 'claude') {
    // Only a subscription has usage limits, and only a key is billed for the classifier of `auto` mode.
    const login = { [subscription ? 'CLAUDE_CODE_OAUTH_TOKEN' : 'ANTHROPIC_API_KEY']: 'dummy' }
    return { PATH, CLAUDE_CONFIG_DIR: folder, ...login, ANTHROPIC_BASE_URL: url, CLAUDE_CODE_MAX_RETRIES: '0' }
  }
  writeFiles(folder, {
    'codex/config.toml': `model_provider = "scripted"
[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 0
[features]
memories = true
${confined ? '' : quietCodex}`,
  })
  return { PATH, CODEX_HOME: join(folder, 'codex'), SCRIPTED_KEY: 'dummy' }
}

/** A `workshop` with these options, whose worker is the real agent and whose repo `app` holds `project`. */
export async function agentWorkshop(
  kind,
  script: Script,
  { config = {}, env = {}, subscription = false, ...options } = {},
) {
  const model = await scriptedModel(script)
  const shop = workshop({
    ...options,
    config: { agents: { worker: { kind } }, ...config },
    env: { ...agentEnvironment(kind, model, { subscription, confined: !!config.sandbox }), ...env },
  })
  commit(shop.app, project)
  return { shop, model }
}
