// Each toolchain installs from a registry that only the person's own settings name, with nothing added to `sandbox`.
import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { worktrees } from '../../src/adapters/git/worktrees.js'
import { sessionFiles } from '../../src/adapters/home/session-files.js'
import { inCheckout, runConfined } from '../../src/adapters/sandbox/confined.js'
import { commit, git, makeRepo, repoAt, writeFiles } from '../support/git.js'
import { scratch } from '../support/scratch.js'

const archive = (format, prefix, files) =>
  execFileSync('git', ['archive', `--format=${format}`, `--prefix=${prefix}`, 'HEAD^{tree}'], { cwd: makeRepo(files) })

/** `publish` gives a registry's files, with the package `dep`, and the person's settings that name it. */
const toolchains = {
  npm: {
    publish: (url) => ({
      served: {
        dep: JSON.stringify({
          name: 'dep',
          versions: { '1.0.0': { name: 'dep', version: '1.0.0', dist: { tarball: `${url}/dep.tgz` } } },
        }),
        'dep.tgz': archive('tgz', 'package/', {
          'package.json': '{"name":"dep","version":"1.0.0"}',
          'index.js': 'module.exports = 2',
        }),
      },
      settings: { '.npmrc': `registry=${url}\n` },
    }),
    project: {
      '.gitignore': 'node_modules\n',
      'package.json': '{"dependencies":{"dep":"1"},"scripts":{"test":"node --test"}}',
    },
    source: (sum) => ({ 'sum.test.js': `require('assert').equal(require('dep') + 1, ${sum})` }),
    lock: 'npm install --package-lock-only',
    setup: 'npm ci',
    check: 'npm test',
  },
  Python: {
    publish: (url) => ({
      served: {
        'dep/index.html': '<a href="/dep-1-py3-none-any.whl">dep-1-py3-none-any.whl</a>',
        'dep-1-py3-none-any.whl': archive('zip', '', {
          'dep.py': 'two = 2',
          'dep-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: dep\nVersion: 1\n',
          'dep-1.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\n',
          'dep-1.dist-info/RECORD': '',
        }),
      },
      settings: { '.config/pip/pip.conf': `[global]\nindex-url = ${url}\n` },
    }),
    project: { '.gitignore': '.venv\n', 'requirements.txt': 'dep\n' },
    source: (sum) => ({
      'sum.py': `import dep, multiprocessing\nassert multiprocessing.Pool(1).apply(sum, [[dep.two, 1]]) == ${sum}\n`,
    }),
    lock: 'true',
    setup: 'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
    check: '.venv/bin/python sum.py',
  },
  Go: {
    publish: (url) => ({
      served: {
        'example.test/dep/@v/v1.0.0.info': '{"Version":"v1.0.0"}',
        'example.test/dep/@v/v1.0.0.mod': 'module example.test/dep\n',
        'example.test/dep/@v/v1.0.0.zip': archive('zip', 'example.test/dep@v1.0.0/', {
          'dep.go': 'package dep\nconst Two = 2\n',
        }),
      },
      settings: { '.config/go/env': `GOPROXY=${url}\nGOSUMDB=off\n` },
    }),
    project: { 'go.mod': 'module app\ngo 1.19\nrequire example.test/dep v1.0.0\n' },
    source: (sum) => ({
      'sum_test.go': `package app\nimport ("testing"; "example.test/dep")\nfunc TestSum(t *testing.T) { if dep.Two+1 != ${sum} { t.Fail() } }\n`,
    }),
    lock: 'go mod tidy -modcacherw',
    setup: 'go mod download',
    check: 'go test ./...',
  },
  Rust: {
    publish(url, folder) {
      const crate = archive('tgz', 'dep-1.0.0/', {
        'Cargo.toml': '[package]\nname = "dep"\nversion = "1.0.0"\n',
        'src/lib.rs': 'pub const TWO: u8 = 2;',
      })
      const entry = { name: 'dep', vers: '1.0.0', deps: [], features: {}, cksum: hash('sha256', crate) }
      const index = { 'config.json': JSON.stringify({ dl: url }), '3/d/dep': JSON.stringify(entry) }
      git(makeRepo(index, join(folder, 'index')), 'update-server-info')
      const mirror = `[source.crates-io]\nreplace-with = "own"\n[source.own]\nregistry = "${url}/index/.git"\n`
      return {
        served: { 'dep/1.0.0/download': crate },
        settings: { '.cargo/config.toml': `${mirror}[net]\ngit-fetch-with-cli = true\n` },
      }
    },
    project: {
      '.gitignore': 'target\n',
      'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\ndep = "1"\n',
    },
    source: (sum) => ({ 'src/lib.rs': `#[test] fn sum() { assert_eq!(dep::TWO + 1, ${sum}); }` }),
    lock: 'cargo generate-lockfile',
    setup: 'true',
    check: 'cargo test',
  },
}

async function serve(folder) {
  const server = createServer(({ url }, response) => {
    const file = join(folder, url.replace(/\?.*/, '').replace(/\/$/, '/index.html'))
    response.writeHead(existsSync(file) ? 200 : 404, { 'content-type': 'text/html' })
    response.end(existsSync(file) ? readFileSync(file) : '')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

test.each(Object.keys(toolchains))('%s installs, and its checks share one setup, with no denial', async (name) => {
  const { publish, project, source, lock, setup, check } = toolchains[name]
  const [registry, home, person] = [scratch(), scratch(), scratch()]
  const { served, settings } = publish(await serve(registry), registry)
  const app = makeRepo({ ...project, ...source(3) })
  writeFiles(registry, served)
  writeFiles(person, { ...settings, '.gitconfig': readFileSync(join(process.env.HOME, '.gitconfig')) })
  vi.stubEnv('HOME', person)
  onTestFinished(() => void vi.unstubAllEnvs())
  await execa('sh', ['-c', lock], { cwd: app })
  git(app, 'add', '--all')
  const sandbox = { settings: { network: [], write: [], hide: [], env: [] }, home, mind: app }
  const repo = repoAt(app, { sandbox, setup: ['sh', '-c', `${setup} && mktemp -u > set-up`] })

  async function checked(sum) {
    const head = commit(app, { ...source(sum), 'notes.md': `${sum}` })
    const { path } = await worktrees.checkOut(join(home, 'kept'), repo, head, false, AbortSignal.any([]), true)
    const session = scratch()
    const confinement = { ...inCheckout(repo, path), session }
    const { error, stdout, stderr } = await runConfined(['sh', '-c', check], confinement, { cwd: path })
    const { blocked } = sessionFiles(session)
    expect(existsSync(blocked) && readFileSync(blocked, 'utf8')).toBe(false)
    return { passed: !error, output: stdout + stderr, setUp: readFileSync(join(path, 'set-up'), 'utf8') }
  }
  const [right, wrong] = [await checked(3), await checked(4)]

  expect(right.passed, right.output).toBe(true)
  expect(wrong).toMatchObject({ passed: false, setUp: right.setUp })
})
