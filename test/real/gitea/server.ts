// A real Gitea on the loopback, with a few accounts.
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, beforeAll, beforeEach, vi } from 'vitest'
import { git } from '../../support/git.js'
import { unprivileged } from '../../support/postgres.js'
import { freePort } from '../ports.js'
import { programs } from '../programs.js'
import { GiteaRepo } from './repo.js'

/** `ann` owns every repo. `night` has shiftledger's token and, like `bob`, may write. `eve` and `ci-bot` may only read. */
const [owner, writers, outsiders] = ['ann', ['night', 'bob'], ['eve', 'ci-bot']]
const password = 'dummy-password'

const settings = (folder, port) => `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[api]
MAX_RESPONSE_ITEMS = 20
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[queue]
TYPE = channel
[log]
LEVEL = Error
`

class Gitea {
  tokens = {}
  repos = 0

  async start() {
    const [port, user] = [await freePort(), unprivileged()]
    // Outside the tests' own folder, which only their user may enter.
    const folder = mkdtempSync('/tmp/shiftledger-gitea-')
    const config = join(folder, 'app.ini')
    writeFileSync(config, settings(folder, port))
    if (user.uid) for (const path of [folder, config]) chownSync(path, user.uid, user.gid)
    const options = { cwd: folder, extendEnv: false, env: { PATH: '/usr/bin:/bin', HOME: folder }, ...user }
    const run = (...args) => execa(programs.gitea, ['--config', config, ...args], options)
    Object.assign(this, { folder, url: `http://127.0.0.1:${port}` })
    await run('migrate')
    const account = ['--username', owner, '--password', password, '--email', `${owner}@example.invalid`]
    await run('admin', 'user', 'create', '--admin', '--must-change-password=false', ...account)
    this.server = execa(programs.gitea, ['--config', config, 'web'], { ...options, reject: false, all: true })
    await vi.waitUntil(async () => this.server.exitCode !== null || (await this.isUp()), { timeout: 120_000 })
    if (this.server.exitCode !== null) throw new Error((await this.server).all)
    await this.addToken(owner)
    for (const username of [...writers, ...outsiders]) {
      const email = `${username}@example.invalid`
      await this.api('POST', '/admin/users', { username, email, password, must_change_password: false })
      await this.addToken(username)
    }
  }

  isUp = () =>
    fetch(`${this.url}/api/healthz`).then(
      ({ ok }) => ok,
      () => false,
    )

  async stop() {
    this.server?.kill('SIGKILL')
    await this.server
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 })
  }

  /** With the scopes that the docs ask for, and no more. */
  async addToken(user) {
    const scopes = user === owner ? ['all'] : ['write:repository', 'write:issue', 'read:organization']
    const login = `Basic ${btoa(`${user}:${password}`)}`
    this.tokens[user] = (await this.send('POST', `/users/${user}/tokens`, { name: 'tests', scopes }, login)).sha1
  }

  async send(method, path, body, authorization) {
    const headers = { authorization, 'content-type': 'application/json' }
    const response = await fetch(`${this.url}/api/v1${path}`, { method, headers, body: JSON.stringify(body) })
    const text = await response.text()
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`)
    return text ? JSON.parse(text) : undefined
  }

  /** Throws unless it succeeds. */
  api = (method, path, body = undefined, as = owner) => this.send(method, path, body, `token ${this.tokens[as]}`)

  /** A new, empty, public repo. */
  async addRepo(name = `app-${++this.repos}`) {
    await this.api('POST', '/user/repos', { name, default_branch: 'main' })
    const repo = new GiteaRepo(this, `${owner}/${name}`)
    for (const user of writers) await repo.api('PUT', `collaborators/${user}`, { permission: 'write' })
    return repo
  }

  /** The same in an organisation, where the writers and the outsiders are each a team. */
  async addOrganisationRepo() {
    const name = `org-${++this.repos}`
    await this.api('POST', '/orgs', { username: name })
    await this.api('POST', `/orgs/${name}/repos`, { name: 'app', default_branch: 'main' })
    for (const [permission, members] of Object.entries({ write: writers, read: outsiders })) {
      const units = ['repo.code', 'repo.issues', 'repo.pulls']
      const team = { name: permission, permission, units, includes_all_repositories: true }
      const { id } = await this.api('POST', `/orgs/${name}/teams`, team)
      for (const member of members) await this.api('PUT', `/teams/${id}/members/${member}`)
    }
    return new GiteaRepo(this, `${name}/app`)
  }

  /** Makes a new repo the origin of a checkout, and pushes its main there. */
  async host(checkout, empty = undefined) {
    const repo = empty ?? (await this.addRepo())
    git(checkout, 'remote', 'set-url', 'origin', repo.cloneUrl('night'))
    git(checkout, 'push', '--quiet', 'origin', 'main')
    await vi.waitFor(() => repo.api('GET', 'branches/main'), { timeout: 60_000 })
    await vi.waitUntil(async () => !(await repo.api('GET', '')).empty, { timeout: 60_000 })
    return repo
  }
}

/** One Gitea for the tests of a file. This process and its children have the token of `night`. */
export function withGitea() {
  const gitea = new Gitea()
  beforeAll(() => gitea.start())
  beforeEach(() => void Object.assign(process.env, { GITEA_TOKEN: gitea.tokens.night }))
  afterAll(() => gitea.stop())
  return gitea
}
