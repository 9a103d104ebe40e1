import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { readOrEmpty } from '../files.js'
import { repoRootOf } from '../git/repo-root.js'
import { cargoHome, userNpmrc } from './environment.js'

/** A lock file may name these, whatever mirror is configured. */
const publicRegistries = `registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com pypi.org files.pythonhosted.org
  proxy.golang.org sum.golang.org index.crates.io static.crates.io`.split(/\s+/)

const projectFiles = '.npmrc .yarnrc .yarnrc.yml bunfig.toml requirements.txt Pipfile uv.toml .cargo/config.toml'.split(
  ' ',
)

function personsFiles(env: NodeJS.ProcessEnv): string[] {
  const folders = [env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), join(homedir(), 'Library/Application Support')]
  return [
    ...[userNpmrc(env), join(dirname(process.execPath), '../etc/npmrc'), join(cargoHome(env), 'config.toml')],
    ...['.yarnrc', '.yarnrc.yml', '.pip/pip.conf'].map((file) => join(homedir(), file)),
    ...['/etc/pip.conf', '/etc/uv/uv.toml', env.PIP_CONFIG_FILE ?? []].flat(),
    ...folders.flatMap((folder) => ['pip/pip.conf', 'uv/uv.toml', 'go/env'].map((file) => join(folder, file))),
  ]
}

const registryVariable = /^((npm_config|COREPACK_NPM)_registry|(PIP|UV|CARGO_REGISTRIES)_.*INDEX(_URL)?|GOPROXY)$/i
const registryLine = /^(?!\s*[#;])[^=]*?(registry|index|url|GOPROXY)\w*["']?\s*[=:\s].*/gim

/** The rest of that file names the project's own pages. */
function sourcesIn(pyproject: string): string[] {
  return pyproject
    .split(/^(?=\[)/m)
    .filter((table) => /^\[+tool\.(uv(\.index|\.pip)?|(poetry|pdm)\.source)\]/.test(table))
}

/** An address as the proxy's list has it. Only the one port of this machine is opened. */
export function hostOf(address: string): string[] {
  if (!URL.canParse(address)) return []
  const { hostname, port, protocol } = new URL(address)
  return [`${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`]
}

/** The registries of npm, Python, Go and Rust. `projects` are in the person's checkouts, so no branch can add one. */
export function registriesOf(projects: string[], env: NodeJS.ProcessEnv): string[] {
  if (projects.length === 0) return []
  const folders = [...new Set(projects.flatMap((folder) => [folder, repoRootOf(folder) ?? folder]))]
  const files = [...personsFiles(env), ...folders.flatMap((folder) => projectFiles.map((file) => join(folder, file)))]
  const texts = [
    ...files.map(readOrEmpty),
    ...folders.flatMap((folder) => sourcesIn(readOrEmpty(join(folder, 'pyproject.toml')))),
  ]
  const settings = [
    ...texts.flatMap((text) => text.split(/\r?\n/).flatMap((line) => line.match(registryLine) ?? [])),
    ...Object.entries(env).flatMap(([name, value = '']) => (registryVariable.test(name) ? value : [])),
  ]
  const addresses = settings.flatMap((setting) => setting.match(/https?:\/\/[^\s"',|]+/g) ?? [])
  return [...new Set([...publicRegistries, ...addresses.flatMap(hostOf)])]
}
