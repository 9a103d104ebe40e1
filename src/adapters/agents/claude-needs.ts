import { join } from 'node:path'
import { readJson } from '../files.js'
import type { AgentNeeds } from '../ports/sandbox.js'
import { agentFolders } from './folders.js'

const service = ['https://api.anthropic.com', 'https://platform.claude.com', 'https://console.anthropic.com']

export function claudeNeeds(env: NodeJS.ProcessEnv): AgentNeeds {
  const source = agentFolders(env).claude
  const settings = readJson<{ env?: Record<string, unknown> }>(join(source, 'settings.json'))
  const gateways = Object.entries({ ...env, ...settings?.env }).filter(([name]) => /^ANTHROPIC_.*BASE_URL$/.test(name))
  return {
    urls: [...service, ...gateways.map(([, url]) => String(url))],
    env: ['ANTHROPIC_*', 'CLAUDE_CODE_*'],
    // Without the first, root may not lift the prompts.
    set: { IS_SANDBOX: '1', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    state: {
      variable: 'CLAUDE_CONFIG_DIR',
      source,
      settings: ['settings.json', 'CLAUDE.md', 'rules', 'agents', 'commands', 'skills'],
      login: '.credentials.json',
    },
  }
}
