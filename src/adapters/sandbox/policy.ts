// What a confinement comes to, in the runtime's terms.
import { existsSync, realpathSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime'
import { opencodeData } from '../agents/acp-programs.js'
import { agentFolders } from '../agents/folders.js'
import type { Confinement } from '../ports/sandbox.js'
import { loginOf } from './agent-state.js'
import { cargoHome, userNpmrc } from './environment.js'
import { vendored } from './probe.js'
import { hostOf, registriesOf } from './registries.js'

const inHome =
  `.ssh .gnupg .aws .azure .kube .docker .netrc .git-credentials .git-credential-cache .pgpass .pypirc .npmrc
  .gem/credentials .m2/settings.xml .terraform.d .vault-token .password-store .local/share/keyrings .claude.json .tea
  .bash_history .zsh_history .mozilla Library/Keychains Library/Cookies`.split(/\s+/)
const inConfig = 'gh hub tea glab-cli git/credentials gcloud op rclone google-chrome chromium'.split(' ')

function credentialStores(env: NodeJS.ProcessEnv): string[] {
  const { claude, codex, gemini } = agentFolders(env)
  const config = env.XDG_CONFIG_HOME ?? join(homedir(), '.config')
  return [
    ...inHome.map((name) => join(homedir(), name)),
    ...inConfig.map((name) => join(config, name)),
    ...[env.GH_CONFIG_DIR, env.GNUPGHOME, env.PGPASSFILE, env.KUBECONFIG].flatMap((path) => path || []),
    ...['credentials', 'credentials.toml'].map((name) => join(cargoHome(env), name)),
    ...[userNpmrc(env), join(claude, '.credentials.json'), join(codex, 'auth.json')],
    ...[join(gemini, 'oauth_creds.json'), join(opencodeData(env), 'auth.json')],
  ]
}

/** The runtime opens these to every sandbox, which would let one session leave something for another. */
const sharedByDefault = (): string[] => ['/tmp/claude', join(homedir(), '.npm/_logs'), join(homedir(), '.claude/debug')]

/** What was made ready for one command. */
export interface Places {
  write: string[]
  /** Within the home. */
  read: string[]
  hide: string[]
}

/** The runtime passes over a path that is reached through a link. */
const real = (paths: string[]): string[] => [...new Set(paths.filter(existsSync).map((path) => realpathSync(path)))]

export function hostsOf({ settings, agent, checkouts }: Confinement, env: NodeJS.ProcessEnv): string[] {
  const projects = checkouts.map(({ project }) => project)
  return [...(agent?.urls ?? []).flatMap(hostOf), ...registriesOf(projects, env), ...settings.network]
}

export const loopbackHost = /^(localhost|127\.0\.0\.1|\[::1\]):(\d+)$/

export function policyOf(confinement: Confinement, places: Places, env: NodeJS.ProcessEnv): SandboxRuntimeConfig {
  const { settings, home, mind, checkouts, folders, agent } = confinement
  const worktrees = checkouts.map(({ path }) => path)
  const opened = real([...settings.write, ...(agent ? loginOf(agent) : [])])
  const stores = real([...credentialStores(env), ...places.hide]).filter((path) => !opened.includes(path))
  const repos = [mind, ...checkouts.map(({ project }) => project)]
  const own = real([...worktrees, ...folders, ...places.write])
  const isInHome = (path: string): boolean => real([home]).some((folder) => path.startsWith(`${folder}/`))
  const { seccomp, javaAgent } = vendored()
  return {
    network: { allowedDomains: hostsOf(confinement, env), deniedDomains: [], allowLocalBinding: true },
    filesystem: {
      denyRead: [...real([home, ...settings.hide]), ...stores],
      // On macOS, a path that may be written is not thereby readable.
      allowRead: real([join(home, '_bin'), ...places.read, ...repos, ...own]).filter(isInHome),
      allowWrite: [...own, ...opened],
      denyWrite: real([...sharedByDefault(), ...[...worktrees, ...repos].map((path) => join(path, '.git'))]),
    },
    allowPty: true,
    seccomp: { applyPath: seccomp },
    javaAgentJarPath: javaAgent,
  }
}
