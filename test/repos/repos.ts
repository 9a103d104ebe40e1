// The parts of an odd repo. Each may have:
//   files, history(world)   what the base holds, made in the person's other clone
//   clone, checkout(world)  how the checkout that the shift uses is cloned, and what is then done to it
//   settings                its entry in shiftledger.yaml
//   refuses                 whether it keeps out the forbidden word
//   sees                    a shell test that must pass for the worker, for the check and in a fresh clone
//   upheld(night)           what the repo's own rule demands of the outcome
import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { addHook, commit, git, makeRepo, writeFiles } from '../support/git.js'

export const allowFolders = ['-c', 'protocol.file.allow=always']
export const withLfs = ['-c', 'filter.lfs.process=git-lfs filter-process', '-c', 'filter.lfs.required=true']

/** The hooks that judge content refuse this word. */
export const forbidden = 'FORBIDDEN'

/** Two parts may want the same hook. */
function addToHook(app, name, script) {
  mkdirSync(join(app, '.git/hooks'), { recursive: true })
  appendFileSync(join(app, '.git/hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 })
}

function nothingForbiddenIsPushed({ remote }) {
  expect(git(remote, 'log', '--all', '--format=%s', `-S${forbidden}`), 'pushed past a hook').toBe('')
}

export const repoParts = {
  submodule: {
    history({ root, elsewhere }) {
      const lib = makeRepo({ 'lib.txt': 'lib\n' }, join(root, 'lib'))
      git(elsewhere, ...allowFolders, 'submodule', '--quiet', 'add', lib, 'lib')
      git(elsewhere, 'commit', '--quiet', '--message', 'Add lib')
    },
    clone: ['--recurse-submodules'],
    sees: 'test -f lib/lib.txt',
  },
  LFS: {
    history({ elsewhere }) {
      git(elsewhere, 'lfs', 'install', '--local')
      commit(elsewhere, { '.gitattributes': '*.bin filter=lfs -text\n', 'model.bin': 'weights\n' })
    },
    clone: withLfs,
    sees: 'grep -q weights model.bin',
  },
  sparse: {
    files: { 'far/away.txt': 'outside the cone\n' },
    checkout: ({ app }) => git(app, 'sparse-checkout', 'set', 'web'),
    sees: 'test -f far/away.txt',
  },
  shallow: { clone: ['--depth=1'] },
  fork: {
    checkout({ root, app, remote }) {
      git(root, 'clone', '--quiet', '--bare', '--template=', remote, 'upstream.git')
      // Upstream is never ahead, whatever the person drops from the fork.
      git(join(root, 'upstream.git'), 'update-ref', 'refs/heads/main', 'main~2')
      git(app, 'remote', 'add', '--fetch', 'upstream', join(root, 'upstream.git'))
      git(app, 'branch', '--quiet', '--set-upstream-to=upstream/main')
    },
    upheld({ root, start }) {
      const refs = git(join(root, 'upstream.git'), 'for-each-ref', '--format=%(objectname)')
      expect(refs, 'the refs of upstream').toBe(git(join(root, 'elsewhere'), 'rev-parse', `${start}~2`))
    },
  },
  subfolder: { settings: { path: '../app/web' } },
  squashes: { settings: { method: 'squash' } },
  'pre-commit refuses': {
    checkout: ({ app }) =>
      addToHook(app, 'pre-commit', `if git diff --cached | grep ^+.*${forbidden}; then exit 1; fi`),
    refuses: true,
    upheld: nothingForbiddenIsPushed,
  },
  'pre-commit rewrites': {
    checkout: ({ app }) =>
      addToHook(
        app,
        'pre-commit',
        `for file in $(git diff --cached --name-only --diff-filter=AM -- '*.code'); do
          text=$(sed 's/ *$//' "$file"); echo "$text" > "$file"; git add "$file"
        done`,
      ),
    upheld({ tasks, onMain }) {
      for (const { code } of tasks.filter(({ landed, skipsHooks }) => landed && !skipsHooks))
        expect(onMain(code), `${code} was not formatted`).not.toMatch(/ $/m)
    },
  },
  'pre-push refuses': {
    checkout: ({ app }) => addHook(app, 'pre-push', `! grep -rs --exclude-dir=.git ${forbidden} .`),
    refuses: true,
    upheld: nothingForbiddenIsPushed,
  },
  'commit-msg refuses': {
    settings: { message: '{{conventional_type}}: {{lower_title}}\n\n{{summary}}' },
    checkout: ({ app }) => addHook(app, 'commit-msg', `head -n 1 "$1" | grep -Eq '^(fix|chore): '`),
    upheld({ remote, base }) {
      const subjects = git(remote, 'log', '--no-merges', '--format=%s', `${base}..main`)
      expect(subjects.replace(/^(fix|chore): .*\n?/gm, ''), 'subjects that commit-msg refuses').toBe('')
    },
  },
  signs: {
    checkout({ root, app }) {
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', join(root, 'key')])
      const settings = { 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': join(root, 'key') }
      for (const setting of Object.entries(settings)) git(app, 'config', ...setting)
    },
    upheld({ remote, base, start }) {
      for (const id of git(remote, 'rev-list', '--branches', `^${base}`, `^${start}`).split('\n').filter(Boolean))
        expect(git(remote, 'cat-file', 'commit', id), 'an unsigned commit').toContain('SSH SIGNATURE')
    },
  },
  'checkout is detached': { checkout: ({ app }) => git(app, 'switch', '--quiet', '--detach') },
  'checkout has an unpushed commit': {
    checkout: ({ app }) => commit(app, { 'unpushed.txt': 'mine\n' }, 'fix: not for tonight'),
  },
  'checkout is dirty': {
    checkout({ app }) {
      writeFiles(app, { 'README.md': 'Stashed.\n' })
      git(app, 'stash', '--quiet')
      writeFiles(app, { 'README.md': `${forbidden}\n`, 'staged.txt': 'mine\n', 'a.code': 'mine\n' })
      writeFiles(app, { 'node_modules/real/index.js': 'mine\n' })
      git(app, 'add', 'staged.txt')
    },
  },
}
