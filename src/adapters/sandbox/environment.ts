import { lstatSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { forgeCredential } from '../../documents/config/sandbox.js'
import { readOrEmpty } from '../files.js'
import type { Confinement } from '../ports/sandbox.js'
import { removeAll } from './folders.js'

/** Who and where the person is, which certificates they trust, and where their toolchains and registries are. */
const usual = `PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_* CI NO_COLOR EMAIL XDG_CONFIG_HOME XDG_DATA_HOME
  SSL_CERT_* NODE_EXTRA_CA_CERTS CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NIX_SSL_CERT_FILE GIT_SSL_CAINFO
  GIT_AUTHOR_* GIT_COMMITTER_* GIT_TERMINAL_PROMPT SHIFTLEDGER_*
  NODE_OPTIONS NVM_DIR VOLTA_HOME ASDF_* MISE_* npm_config_registry NPM_CONFIG_REGISTRY COREPACK_NPM_REGISTRY
  VIRTUAL_ENV PYENV_* CONDA_PREFIX PYTHONPATH PIP_* UV_* GOROOT GOFLAGS GOPROXY GOSUMDB GOPRIVATE GONOSUMDB GOTOOLCHAIN
  RUSTUP_* RUSTFLAGS CARGO_REGISTRIES_* CARGO_HTTP_* JAVA_HOME CC CXX PKG_CONFIG_PATH LD_LIBRARY_PATH`.split(/\s+/)

/** What the patterns above would let through, but must not. The service cannot be reached from inside. */
const withheld = /TOKEN|PASSWORD|SECRET|_KEY$|^SHIFTLEDGER_(STORE|REPORT_URL)$/

const matches = (name: string, patterns: string[]): boolean =>
  patterns.some((pattern) => (pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern))

/** The part of an environment that enters the sandbox. */
export function passedEnvironment(env: NodeJS.ProcessEnv, { settings, agent }: Confinement): NodeJS.ProcessEnv {
  const named = [...settings.env, ...(agent?.env ?? [])]
  const passes = (name: string): boolean =>
    !forgeCredential.test(name) && (matches(name, named) || (matches(name, usual) && !withheld.test(name)))
  return Object.fromEntries(Object.entries(env).filter(([name]) => passes(name)))
}

export const userNpmrc = (env: NodeJS.ProcessEnv): string =>
  env.npm_config_userconfig ?? env.NPM_CONFIG_USERCONFIG ?? join(homedir(), '.npmrc')

export const cargoHome = (env: NodeJS.ProcessEnv): string => env.CARGO_HOME ?? join(homedir(), '.cargo')

/** A line that takes its secret from a variable stays, for `sandbox.env` to fill. */
function withoutSecrets(settings: string): string {
  const isSecret = (line: string): boolean => /^[^=]*(_auth|_password|token)[^=]*=(?!\s*"?\$\{)/i.test(line)
  return settings
    .split('\n')
    .filter((line) => !isSecret(line))
    .join('\n')
}

const caches = {
  XDG_CACHE_HOME: 'xdg',
  npm_config_cache: 'npm',
  PNPM_HOME: 'pnpm',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  PIP_CACHE_DIR: 'pip',
  UV_CACHE_DIR: 'uv',
  POETRY_CACHE_DIR: 'poetry',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
}

/** The package managers' variables. Through a shared cache, a worker could plant code for its witness or the person. */
export async function packageManagers(env: NodeJS.ProcessEnv, cache: string): Promise<Record<string, string>> {
  const copy = async (source: string, name: string): Promise<string> => {
    const [file, settings] = [join(cache, name), withoutSecrets(readOrEmpty(source))]
    // A kept checkout is used again only while this file is untouched. An earlier command may have left a link here.
    if (lstatSync(file, { throwIfNoEntry: false })?.isFile() && readOrEmpty(file) === settings) return file
    await removeAll(file)
    await writeFile(file, settings)
    return file
  }
  await copy(join(cargoHome(env), 'config.toml'), 'config.toml')
  const folders = Object.entries(caches).map(([name, folder]) => [name, join(cache, folder)])
  return {
    ...Object.fromEntries(folders),
    npm_config_userconfig: await copy(userNpmrc(env), 'npmrc'),
    CARGO_HOME: cache,
  }
}
