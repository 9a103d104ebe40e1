// Every test file gets a home folder of its own, and a PATH on which the machine's own agents and timers are shadowed.
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { afterAll, vi } from 'vitest'

const shadowed =
  'claude codex opencode gemini gh systemctl systemd-run systemd-inhibit caffeinate launchctl crontab sbatch sacct squeue scancel'
const before = { env: { ...process.env }, cwd: process.cwd() }
const root = realpathSync(mkdtempSync(join(tmpdir(), 'shiftledger-test-')))

for (const folder of ['bin', 'home', 'tmp']) mkdirSync(join(root, folder))
for (const name of [...shadowed.split(' '), 'notify-send', 'osascript', 'terminal-notifier']) {
  writeFileSync(join(root, 'bin', name), `#!/bin/sh\necho "${name}: no stand-in" >&2\nexit 127\n`, { mode: 0o755 })
}
writeFileSync(
  join(root, 'home', '.gitconfig'),
  '[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n' +
    // Git otherwise starts another git after each commit, fetch and push, to find that there is nothing to tidy.
    '[maintenance]\nauto = false\n[receive]\nautogc = false\n',
)

for (const name of Object.keys(process.env)) {
  if (/^(SHIFTLEDGER|PYAUTO|XDG|GIT|GH|CLAUDE|CODEX|ANTHROPIC|OPENAI|FORCE_COLOR)/.test(name)) delete process.env[name]
}
for (const name of Object.keys(process.env)) if (/^(https?|no)_proxy$/i.test(name)) delete process.env[name]
// Node reads these certificates at every start, which can triple it, and no test speaks TLS.
delete process.env.NODE_EXTRA_CA_CERTS
Object.assign(process.env, {
  HOME: join(root, 'home'),
  TMPDIR: join(root, 'tmp'),
  PATH: join(root, 'bin') + delimiter + process.env.PATH,
  GIT_CONFIG_NOSYSTEM: '1',
})

// The next test file runs in this same process.
afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllGlobals().unstubAllEnvs()
  for (const name of Object.keys(process.env)) delete process.env[name]
  Object.assign(process.env, before.env)
  process.chdir(before.cwd)
  rmSync(root, { recursive: true, force: true, maxRetries: 5 })
})
