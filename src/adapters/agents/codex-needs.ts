import { join } from 'node:path'
import { readOrEmpty } from '../files.js'
import type { AgentNeeds } from '../ports/sandbox.js'
import { agentFolders } from './folders.js'

const service = ['https://api.openai.com', 'https://chatgpt.com', 'https://auth.openai.com']

export function codexNeeds(env: NodeJS.ProcessEnv): AgentNeeds {
  const source = agentFolders(env).codex
  const settings = readOrEmpty(join(source, 'config.toml')).replace(/^\s*#.*/gm, '')
  const valuesOf = (key: string): string[] =>
    [...settings.matchAll(new RegExp(`${key}\\s*=\\s*["']([^"']+)`, 'g'))].map(([, value = '']) => value)
  return {
    urls: [...service, ...valuesOf('base_url'), ...(env.OPENAI_BASE_URL ? [env.OPENAI_BASE_URL] : [])],
    env: ['OPENAI_*', 'CODEX_API_KEY', ...valuesOf('env_key')],
    state: { variable: 'CODEX_HOME', source, settings: ['config.toml', 'AGENTS.md', 'rules'], login: 'auth.json' },
  }
}
