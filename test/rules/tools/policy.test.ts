import fc from 'fast-check'
import { expect, test } from 'vitest'
import { refuseTool } from '../../../src/rules/tools/policy.js'

const worker = {
  isAutomation: false,
  allowed: ['Named', 'Workflow'],
  leadsIntoMind: (path) => path.startsWith('/mind/'),
  leadsIntoMemory: (path) => path.startsWith('/agent/'),
}
const automation = { ...worker, isAutomation: true }

test.each(
  [
    ['ScheduleWakeup', {}, 'timer'],
    ['CronCreate', {}, 'timer'],
    ['mcp__any_server__send_later', {}, 'timer'],
    ['RemoteTrigger', { action: 'run' }, 'timer'],
    ['RemoteTrigger', { action: 'added_next_year' }, 'timer'],
    ['RemoteTrigger', {}, 'timer'],
    ['Bash', { command: 'git push; crontab jobs' }, 'publish', 'timer'],
    ['Monitor', { command: 'git push' }, 'publish', null],
    ['mcp__github__merge_pull_request', {}, 'publish', null],
    ['Edit', { file_path: '/mind/a' }, 'mind-edit', null],
    ['MultiEdit', { file_path: '/mind/a' }, 'mind-edit', null],
    ['NotebookEdit', { notebook_path: '/mind/a' }, 'mind-edit', null],
    ['apply_patch', { command: '*** Update File: a\n*** Move to: /mind/a\n' }, 'mind-edit', null],
    ['Write', { file_path: '/agent/CLAUDE.md' }, 'memory-edit', null],
    ['Workflow', {}, 'elsewhere'],
    ['Agent', { isolation: 'remote' }, 'elsewhere'],
    ['AddedNextYear', {}, 'unknown-tool'],
    ['Write', {}, 'unreadable', null],
    ['Bash', {}, 'unreadable'],
  ].map(([tool, input, code, inAutomation = code]) => ({ tool, input, code, inAutomation })),
)(
  '$tool with $input is refused as $code, and in an automation as $inAutomation',
  ({ tool, input, code, inAutomation }) => {
    expect(refuseTool({ tool, input }, worker).code).toBe(code)
    expect(refuseTool({ tool, input }, automation)?.code ?? null).toBe(inAutomation)
  },
)

test.each([
  ...['list', 'get', 'list_runs', 'get_run_log'].map((action) => ['RemoteTrigger', { action }]),
  ['CronList', {}],
  ['Named', {}],
  ['mcp__docs__search', {}],
  ['apply_patch', { command: '*** Add File: a\n+*** Add File: /mind/a\n' }],
  ['Read', { file_path: '/mind/a' }],
  ['Write', { file_path: '/tree/a' }],
])('%s with %j is allowed', (tool, input) => {
  expect(refuseTool({ tool, input }, worker)).toBeUndefined()
})

const verdict = (command) => refuseTool({ tool: 'Bash', input: { command } }, worker)?.code

test.each([
  'git push',
  'npm test && git push origin HEAD 2>&1 | tail -1',
  'git -C "../my app" -c a=b --no-pager push',
  'A=1 env -u B C=2 timeout 30 /usr/bin/git push',
  `bash -lc 'cd app; sh -c "git push"'`,
  'if true; then (git  "push"); fi',
  'git \\\n  push',
  'echo "pushed: $(git push)"',
  'echo `git push`',
  'eval git push',
  '>log git push',
  'sh <<EOF\ngit push\nEOF',
  "cat <<'EOF' >notes\nit's fine\nEOF\ngit push",
  "# don't wait\ngit push",
  'case a in a) git push;; esac',
  'gh pr merge 7 --squash',
  'gh pr -R org/app merge',
  'gh api -X PUT repos/org/app/pulls/7/merge',
])('%j publishes', (command) => expect(verdict(command)).toBe('publish'))

test.each([
  'echo "0 * * * * x" | crontab -',
  'echo x | at now + 1 hour',
  'systemd-run --user --on-active=5m x',
  'systemctl --user enable --now x.timer',
  'launchctl bootstrap gui/501 x.plist',
])('%j arms a timer', (command) => expect(verdict(command)).toBe('timer'))

test.each([
  'git commit -m "Explain why; git push && gh pr merge are refused"',
  'git commit -m push',
  `git commit -m "$(cat <<'EOF'\nDon't (ever) say "x"\n\ngit push\nEOF\n)"`,
  'git commit -F - <<-EOF\n\tgit push\n\tEOF',
  "grep -r 'git push' docs # git push",
  'git stash push',
  'git -C push status',
  'git merge main',
  'gh pr view 7 --json mergeable',
  'gh api repos/org/app/pulls/7/merge',
  'crontab -l',
  'command -v crontab',
  'timeout 60 grep -w at notes.txt',
  'systemctl status x.timer',
  'sleep 2',
  '',
])('%j is allowed', (command) => expect(verdict(command)).toBeUndefined())

test('any jumble of shell syntax is read to its end', () => {
  const pieces = fc.constantFrom(...`\\'"\`$()<>&|;# \n\r\t2a`, '<<', '$(', 'sh ', 'eval ')
  const property = fc.property(fc.string({ unit: pieces, maxLength: 30 }), (script) => verdict(script) === undefined)
  fc.assert(property, { seed: 1, numRuns: 3000 })
})
