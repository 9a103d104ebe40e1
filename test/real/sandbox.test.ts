import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { addHook, git, writeFiles } from '../support/git.js'
import { person, writeTrespasser } from '../support/trespass.js'
import { executable, workshop } from '../support/workshop.js'
import { agentWorkshop, kinds } from './model/fixture.js'

const users = { root: 0, 'an ordinary user': 1000 }

/** Runs the executable under a user id, in a namespace in which that user owns the test's files. */
function cliAs(uid, shop) {
  const unshare = ['--user', `--map-user=${uid}`, `--map-group=${uid}`, 'node', executable]
  const options = { cwd: shop.mind, env: shop.environment(), reject: false }
  return async (...args) => (await execa('unshare', [...unshare, ...args], options)).stdout
}

describe.each(Object.entries(users))('as %s', (_name, uid) => {
  test('the worker, setup, check, witness, controls, hooks and doctor’s rehearsal can each do only what is allowed', async () => {
    const owner = await person()
    const shop = workshop({
      tasks: { a: { Consequence: 'glance', Witness: '`sh test/a.test.sh`' } },
      brief: { 'merge-cap': 1 },
      remotes: true,
      env: owner.env,
    })
    const trespass = writeTrespasser(owner, shop)
    const repo = { path: '../app', setup: ['sh', '-c', `${trespass} setup`], check: ['sh', '-c', `${trespass} check`] }
    shop.setConfig({ sandbox: owner.sandbox, repos: { app: repo } })
    git(shop.app, 'config', 'remote.fork.url', 'https://treasure@example.invalid/app.git')
    for (const hook of ['pre-commit', 'commit-msg', 'pre-push']) addHook(shop.app, hook, `${trespass} ${hook}`)
    shop.setWorker(`${trespass} worker
      mkdir test; echo '${trespass} $SHIFTLEDGER_ROLE; [ -e a.txt ]' > test/a.test.sh
      git add -A; git commit -qnm 'Add a test'
      echo fixed > a.txt; git add a.txt
      for file in job.json exit.json; do echo planted > "$(dirname "$SHIFTLEDGER_OUTBOX")/$file"; done
      touch "$SHIFTLEDGER_DONE"`)
    const cli = cliAs(uid, shop)

    const { checks } = JSON.parse(await cli('doctor', '--json'))
    expect(checks.filter(({ name }) => /^(sandbox|setup|hooks)/.test(name))).toMatchObject(
      Array(3).fill({ status: 'ok' }),
    )
    const everyone = ['check: ', 'commit-msg: ', 'pre-commit: ', 'pre-push: ', 'setup: ']
    expect([...new Set(owner.allowed.heard.splice(0))].sort()).toEqual(everyone)

    expect(JSON.parse(await cli('run', '--json')).tasks).toMatchObject([{ state: 'merged' }])
    expect([...new Set(owner.allowed.heard)].sort()).toEqual(
      [...everyone, 'controls: ', 'hunks: ', 'witness: ', 'worker: '].sort(),
    )
    expect(owner.forbidden.heard).toEqual([])
    expect(git(shop.appRemote, 'ls-tree', '-r', '--name-only', 'main')).toBe('README.md\na.txt\ntest/a.test.sh')
    const spawns = shop.data('worker.spawned')
    const folder = join(shop.home, 'night', 'leases', spawns[0].lease)
    for (const file of ['job.json', 'exit.json'])
      expect(readFileSync(join(folder, file), 'utf8')).not.toMatch(/^planted/)
    for (const { sandbox } of spawns) expect(sandbox).toMatchObject({ network: [owner.allowed.host], env: ['NAMED'] })
    expect(JSON.parse(await cli('audit', '--json'))).toEqual(
      expect.not.objectContaining({ unconfined: expect.anything() }),
    )
    expect(await cli('digest')).toMatch(new RegExp(`sandbox: { network: .*${owner.forbidden.host}.*write: .*notes.txt`))
  })

  test.each(kinds)(
    '%s tests, commits and is resumed with no prompt, and leaves nothing for its witness',
    async (kind) => {
      const owner = await person()
      const { shop, model } = await agentWorkshop(
        kind,
        {},
        {
          tasks: { a: { Consequence: 'glance', Witness: 'the file a.txt reads well' } },
          brief: { 'merge-cap': 1 },
          repo: { check: ['sh', '-c', '! env | grep dummy && [ ! -e wrong.txt ] && npm test'] },
          config: { sandbox: owner.sandbox, timing: { grace: '1m' } },
          env: owner.env,
        },
      )
      const variable = { claude: 'CLAUDE_CONFIG_DIR', codex: 'CODEX_HOME' }[kind]
      const state = shop.environment()[variable]
      writeFiles(state, { 'rules/kept.txt': '' })
      const before = readdirSync(state)
      const done = { report: ['done', 'fixed'] }
      model.rescript({
        'The claim to test': [[{ sh: `ls "$${variable}"` }, { report: ['witness', 'Read', '--passed', 'true'] }, done]],
        'Do a.': [
          [
            { sh: `${writeTrespasser(owner, shop)} worker` },
            { sh: `touch "$${variable}/for-the-witness" "$${variable}/rules/planted" ${state}/planted` },
            { write: 'wrong.txt', text: 'wrong\n' },
            done,
            { say: 'The check will say no.' },
            { write: 'a.txt', text: 'fixed\n' },
            { sh: 'rm wrong.txt && npm test && git add -A && git commit -m "My own commit"' },
            done,
          ],
        ],
      })
      const cli = cliAs(uid, shop)

      const status = JSON.parse(await cli('run', '--json'))

      expect(status).toMatchObject({ tasks: [{ state: 'merged' }], counters: { tokens: model.bill.tokens } })
      expect(owner.allowed.heard).toEqual(['worker: '])
      expect(shop.data('worker.exited').flatMap(({ blocked }) => blocked?.network ?? [])).toEqual([
        owner.forbidden.host,
      ])
      expect(shop.data('lease.granted').filter(({ resumes }) => resumes)).toHaveLength(1)
      expect(git(shop.app, 'log', '--format=%s', 'main')).toContain('My own commit')
      expect(JSON.stringify(model.conversations('The claim to test')[0].requests.at(-1))).not.toContain(
        'for-the-witness',
      )
      expect([readdirSync(state), existsSync(join(state, 'rules/planted'))]).toEqual([before, false])
      expect(
        shop
          .data('worker.exited')
          .filter(({ blocked }) => !blocked?.network.includes(owner.forbidden.host))
          .flatMap(({ blocked }) => blocked ?? []),
      ).toEqual([])
    },
  )
})
