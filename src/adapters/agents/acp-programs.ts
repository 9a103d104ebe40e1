// What the protocol leaves to each program.
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import type { AgentConfig } from '../../documents/config.js'
import { readOrEmpty } from '../files.js'
import type { AgentNeeds } from '../ports/sandbox.js'
import { agentFolders } from './folders.js'

/**
 * The rules see only the calls that an agent asks about, and OpenCode asks about none unless it is told to. It never
 * passes on what a subagent asks, which would wait for ever, so it gets none.
 */
export const askingEnv = {
  OPENCODE_PERMISSION: JSON.stringify({ bash: { '*': 'ask' }, edit: { '*': 'ask' }, task: 'deny' }),
}

/** By OpenCode's name for each, which begins a model's. */
const providers = [
  { name: 'anthropic', urls: ['https://api.anthropic.com'], env: ['ANTHROPIC_*'] },
  {
    name: 'openai',
    urls: ['https://api.openai.com', 'https://chatgpt.com', 'https://auth.openai.com'],
    env: ['OPENAI_*'],
  },
  {
    name: 'google',
    urls: ['https://generativelanguage.googleapis.com'],
    env: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  },
  { name: 'openrouter', urls: ['https://openrouter.ai'], env: ['OPENROUTER_API_KEY'] },
  { name: 'opencode', urls: ['https://opencode.ai'], env: [] },
]

export function opencodeData(env: NodeJS.ProcessEnv): string {
  return join(env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'opencode')
}

function opencodeNeeds({ model }: AgentConfig, env: NodeJS.ProcessEnv): AgentNeeds {
  const inConfig = (name: string): string => join(agentFolders(env).opencode, name)
  const files = ['opencode.json', 'opencode.jsonc'].map(inConfig)
  const settings = [...files.map((file) => readOrEmpty(file)), env.OPENCODE_CONFIG_CONTENT]
    .join('\n')
    .replace(/^\s*\/\/.*/gm, '')
  const found = (pattern: RegExp): string[] => [...settings.matchAll(pattern)].map(([, value = '']) => value)
  const used = providers.filter(({ name }) => model?.startsWith(`${name}/`) ?? true)
  return {
    urls: ['https://models.opencode.ai', ...used.flatMap(({ urls }) => urls), ...found(/"baseURL"\s*:\s*"([^"]+)/g)],
    env: ['OPENCODE_*', ...used.flatMap((it) => it.env), ...found(/"apiKey"\s*:\s*"\{env:(\w+)/g)],
    state: {
      // It does not start unless it can write in all three.
      variable: ['XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME'],
      subfolder: 'opencode',
      source: opencodeData(env),
      settings: [...files, ...['AGENTS.md', 'agents', 'commands', 'skills'].map(inConfig)],
      login: 'auth.json',
    },
  }
}

function geminiNeeds(env: NodeJS.ProcessEnv): AgentNeeds {
  const service = ['generativelanguage', 'cloudcode-pa', 'oauth2'].map((name) => `https://${name}.googleapis.com`)
  return {
    urls: [...service, ...(env.GOOGLE_GEMINI_BASE_URL ? [env.GOOGLE_GEMINI_BASE_URL] : [])],
    env: ['GEMINI_*', 'GOOGLE_GEMINI_BASE_URL', 'GOOGLE_API_KEY', 'GOOGLE_CLOUD_PROJECT'],
    state: {
      variable: 'GEMINI_CLI_HOME',
      subfolder: '.gemini',
      source: agentFolders(env).gemini,
      settings: ['settings.json', 'GEMINI.md', 'google_accounts.json', 'policies'],
      login: 'oauth_creds.json',
    },
  }
}

/** Any other program gets what the configuration's `sandbox` lists. The name may follow `npx` or `env`. */
export function acpNeeds(config: AgentConfig, env: NodeJS.ProcessEnv): AgentNeeds {
  const runs = (program: RegExp) => config.command?.some((word) => program.test(basename(word)))
  if (runs(/^opencode(-ai)?(@|$)/)) return opencodeNeeds(config, env)
  return runs(/^gemini(-cli)?(@|$)/) ? geminiNeeds(env) : { urls: [], env: [] }
}
