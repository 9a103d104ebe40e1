// What the person does during the night, in another clone or in the Mind. Each part may have:
//   meanwhile(world, id)   done while the workers run, or while the first check does
//   holdsTask              whether that is about one task, which must then be left to a person
//   afterwards(night, id)  done once the shift has closed, about a task that merged
import { join } from 'node:path'
import { expect } from 'vitest'
import { clone, commit, git, writeFiles } from '../support/git.js'
import { ok, prepareNext } from '../support/reviewing.js'
import { taskText } from '../support/workshop.js'

export const headerOf = (id, more = {}) => ({ Consequence: 'glance', Witness: `\`test -e ${id}.code\``, ...more })

/** The base ends in a commit that adds `regretted.txt`, then one that adds `leaked.txt`. */
export const personParts = {
  'force-drops a commit': {
    meanwhile({ elsewhere, start }) {
      git(elsewhere, 'rebase', '--quiet', '--onto', `${start}^`, start)
      git(elsewhere, 'push', '--quiet', '--force')
    },
  },
  'reverts a commit': {
    meanwhile({ elsewhere, start }) {
      git(elsewhere, 'revert', '--no-edit', `${start}^`)
      git(elsewhere, 'push', '--quiet')
    },
  },
  'pushes a commit': {
    meanwhile({ elsewhere }) {
      commit(elsewhere, { 'later.txt': 'later\n' })
      git(elsewhere, 'push', '--quiet')
    },
  },
  'withdraws a task': {
    holdsTask: true,
    meanwhile: ({ shop }, id) =>
      writeFiles(shop.mind, { [`draft/${id}.md`]: taskText(id, headerOf(id, { Status: 'superseded' })) }),
  },
  'tightens a task from elsewhere': {
    holdsTask: true,
    meanwhile({ shop }, id) {
      const mind = clone(shop.mindRemote)
      const path = git(mind, 'ls-files', `*/${id}.md`)
      commit(mind, { [path]: taskText(id, headerOf(id, { Consequence: 'judge' })) })
      git(mind, 'push', '--quiet')
    },
  },
  'reverts a merged task and names it again': {
    async afterwards({ shop, elsewhere, remote, folder }, id) {
      git(elsewhere, 'pull', '--quiet', '--ff-only')
      const [merge, ...parents] = git(
        elsewhere,
        'log',
        '--first-parent',
        '--format=%H %P',
        '-1',
        '--',
        join(folder, `${id}.code`),
      ).split(' ')
      git(elsewhere, 'revert', '--no-edit', ...(parents.length > 1 ? ['--mainline=1'] : []), merge)
      git(elsewhere, 'push', '--quiet')
      const reverted = git(remote, 'rev-parse', 'main')

      await prepareNext(shop, { tasks: [id] })
      await shop.cli('reinstate', 'merge')
      await ok(shop, 'run', 'second')

      expect(shop.data('branch.pushed', 'second'), 'the work was not done again').not.toEqual([])
      expect(git(remote, 'rev-parse', 'main'), 'what was reverted has returned').toBe(reverted)
    },
  },
}
