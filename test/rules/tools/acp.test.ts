import { expect, test } from 'vitest'
import { refuseAcpCall } from '../../../src/rules/tools/acp.js'

const context = {
  isAutomation: false,
  allowed: ['deploy_preview'],
  leadsIntoMind: (path) => path.startsWith('/mind/'),
  leadsIntoMemory: (path) => path.startsWith('/settings/'),
}

test.each([
  [{ kind: 'execute', input: { command: 'npm test' } }, undefined],
  [{ kind: 'execute', title: 'Tidy up', input: { command: 'git -C app push' } }, 'publish'],
  [{ kind: 'execute', input: { command: ['bash', '-lc', 'crontab jobs'] } }, 'timer'],
  [{ kind: 'execute', title: 'git push [in app] (Publish it)' }, 'publish'],
  [{ kind: 'execute' }, 'unreadable'],
  [{ kind: 'edit', name: 'Write', paths: ['a.txt'] }, undefined],
  [{ kind: 'move', paths: ['a.txt', '/mind/draft/a.md'] }, 'mind-edit'],
  [{ kind: 'delete', paths: ['/settings/AGENTS.md'] }, 'memory-edit'],
  [{ kind: 'edit' }, 'unreadable'],
  [{ kind: 'read', paths: ['/mind/draft/a.md'] }, undefined],
  [{ kind: 'think', name: 'Agent', input: { isolation: 'worktree' } }, 'elsewhere'],
  [{ kind: 'other', name: 'CronCreate' }, 'timer'],
  [{ kind: 'other', name: 'deploy_preview' }, undefined],
  [{ kind: 'switch_mode' }, 'unknown-tool'],
])('%j: %s', (call, code) => {
  expect(refuseAcpCall({ name: 'tool', title: '', input: {}, paths: [], ...call }, context)?.code).toBe(code)
})
