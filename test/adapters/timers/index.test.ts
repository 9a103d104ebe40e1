import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { openTimers } from '../../../src/adapters/timers/index.js'
import { scratch } from '../../support/scratch.js'
import { executable, workshop } from '../../support/workshop.js'

afterEach(() => vi.unstubAllEnvs())

const odd = `a b 100%h $HOME "q" 'r' <&>`
const standIns = {
  systemctl: 'case "$2" in enable) touch "$0.on";; disable) rm -f "$0.on";; is-active) [ -e "$0.on" ];; esac',
  // Like the real one, it refuses a `bootstrap` that comes straight after a `bootout`.
  launchctl:
    'case "$1" in bootstrap) rm "$0.leaving" && exit 5; [ ! -e "$0.on" ] && touch "$0.on";; bootout) mv "$0.on" "$0.leaving";; print) [ -e "$0.on" ];; esac',
  crontab:
    'if [ "$1" = - ]; then cat > "$0.on"; elif [ -e "$0.on" ]; then cat "$0.on"; else echo "no crontab for you" >&2; exit 1; fi',
}

function machine(scripts = {}) {
  const [bin, home] = [scratch(), join(scratch(), odd)]
  const install = (name, script) => writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  for (const [name, script] of Object.entries({ ...standIns, ...scripts })) install(name, script)
  vi.stubEnv('PATH', bin + delimiter + process.env.PATH)
  return { bin, home, install, timers: openTimers(home) }
}

/** As a scheduler starts its job: with next to no environment. */
const start = (...args) => spawnSync('/bin/sh', args, { cwd: '/', env: { HOME: process.env.HOME } }).status

test.each(['systemd', 'launchd', 'cron'])('%s: install twice, find a stale file, refresh, uninstall', async (kind) => {
  const { timers } = machine()
  const plan = await timers.plan(kind)
  expect([plan.files.some(({ path }) => existsSync(path)), (await timers.inspect()).kind]).toEqual([false, null])
  await timers.install(kind)
  expect(await timers.install()).toEqual(plan)
  expect(await timers.inspect()).toMatchObject({ kind, active: true, stale: [] })
  writeFileSync(plan.files[0].path, 'exec /old/shiftledger dispatch\n')
  expect((await timers.inspect()).stale).toEqual([plan.files[0].path])
  await timers.install()
  expect((await timers.inspect()).stale).toEqual([])
  expect((await timers.uninstall()).sort()).toEqual(plan.files.map(({ path }) => path).sort())
  expect([plan.files.some(({ path }) => existsSync(path)), await timers.uninstall(kind)]).toEqual([false, []])
})

test.runIf(process.platform === 'linux')('systemd accepts the units, and reads the odd path as it is', async () => {
  const [script, service, timer] = (await machine().timers.install('systemd')).files
  const env = { ...process.env, XDG_RUNTIME_DIR: scratch() }
  const verify = (more = {}) =>
    spawnSync('systemd-analyze', ['verify', '--user', service.path, timer.path], {
      env: { ...env, ...more },
      encoding: 'utf8',
    })
  const { status, stderr } = verify()
  expect([status, stderr.split('\n').filter((line) => line.includes('shiftledger-'))]).toEqual([0, []])
  const { stdout } = verify({ SYSTEMD_LOG_LEVEL: 'debug' })
  expect(stdout).toContain('KillMode: process')
  // It shows the line with its own quoting, and leaves `$$` to be undone at the start.
  const shown = stdout.match(/Command Line: \/bin\/sh "(.*dispatch\.sh)"/)[1]
  expect(shown.replace(/\\(.)/g, '$1').replaceAll('$$', '$')).toBe(script.path)
})

test('launchd is told to leave the workers alive, and gets the path as text', async () => {
  const [, { text }] = (await machine().timers.plan('launchd')).files
  expect(text).toMatch(/&lt;&amp;&gt;\/_timer\/dispatch\.sh<\/string>.*AbandonProcessGroup<\/key>\s*<true\/>/s)
})

test('launchd is told not to throttle the job', async () => {
  const [, { text }] = (await machine().timers.plan('launchd')).files
  expect(text).toMatch(/ProcessType<\/key>\s*<string>Interactive</)
})

test('a pass gets the proxy as it was at install, whose password is not shown', async () => {
  machine()
  const env = { HTTPS_PROXY: 'http://ann:hunter2hunter2@127.0.0.1:1', no_proxy: '*.lab, db' }
  const shop = workshop({ env })
  expect((await shop.cli('timer', 'install', '--kind', 'cron', '--json')).stdout).not.toContain('hunter2')
  writeFileSync(join(shop.home, '_timer/env'), 'echo "$HTTPS_PROXY|$no_proxy"; exit')
  start(join(shop.home, '_timer/dispatch.sh'))
  expect(await openTimers(shop.home).inspect()).toMatchObject({ stale: [], log: Object.values(env).join('|') })
})

test('cron’s line runs a pass, and the person’s own lines stay', async () => {
  const { bin, timers } = machine()
  const own = 'MAILTO=me\n\n0 3 * * * backup\n'
  writeFileSync(join(bin, 'crontab.on'), own)
  const [, { text }] = (await timers.install('cron')).files
  expect(text).not.toMatch(/[^\\]%/)
  expect(start('-c', text.replace('* * * * * ', '').replaceAll('\\%', '%'))).toBe(0)
  expect(await timers.inspect()).toMatchObject({ lastPass: { problems: [] }, log: expect.stringContaining('No Mind') })
  await timers.install('systemd')
  expect(readFileSync(join(bin, 'crontab.on'), 'utf8')).toBe(own)
})

test('a crontab that cannot be read is never written over', async () => {
  const { bin, timers } = machine({ crontab: '[ "$1" = - ] && touch "$0.on"; echo "permission denied" >&2; exit 1' })
  await expect(timers.install('cron')).rejects.toThrow('permission denied')
  expect([existsSync(join(bin, 'crontab.on')), (await timers.inspect()).kind]).toEqual([false, null])
})

test('after an upgrade has moved the command, the login shell finds it; if it cannot, the log says so', async () => {
  const elsewhere = scratch()
  const { bin, timers } = machine({ login: `[ "$2" = -i ] || exit 127; PATH='${elsewhere}'; exec /bin/sh -c "$4"` })
  vi.stubEnv('SHELL', join(bin, 'login'))
  const [{ path, text }] = (await timers.install('cron')).files
  writeFileSync(path, text.replaceAll(executable, '/moved/shiftledger.js'))
  expect([start(path), (await timers.inspect()).log]).toEqual([127, expect.stringContaining('has moved')])
  writeFileSync(join(elsewhere, 'shiftledger'), `#!/bin/sh\nexec '${process.execPath}' '${executable}' "$@"\n`, {
    mode: 0o755,
  })
  expect([start(path), (await timers.inspect()).lastPass.problems]).toEqual([0, []])
})

test('--print arms nothing; install registers the Mind, and its pass starts a worker that outlives it', async () => {
  const { bin } = machine()
  const shop = workshop({
    worker: 'while [ ! -e "$KEY/a" ]; do [ -d "$KEY" ] || exit 1; sleep 0.05; done; touch "$SHIFTLEDGER_DONE"',
  })
  expect((await shop.cli('timer', 'install', '--print', '--kind', 'systemd')).stdout).toContain('OnCalendar=minutely')
  expect([existsSync(join(shop.home, 'ledger.jsonl')), existsSync(join(bin, 'systemctl.on'))]).toEqual([false, false])
  const { files, envFile } = await shop.json('timer', 'install', '--kind', 'systemd')
  writeFileSync(envFile, `KEY='${join(shop.root, 'gates')}'\n`)
  expect(start(files[0].path)).toBe(0)
  shop.open('a')
  expect(await shop.until('worker.exited')).toMatchObject([{ code: 0 }])
  expect(await shop.json('timer', 'check')).toMatchObject({ ok: true, installed: true })
  rmSync(files[1].path)
  expect(await shop.json('timer', 'check')).toMatchObject({ ok: false, stale: [files[1].path] })
})
