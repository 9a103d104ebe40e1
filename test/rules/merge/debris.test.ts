// tests safeguards: merge rules
import { expect, test } from 'vitest'
import { agendaOf } from '../../../src/projections/digest/agenda.js'
import { proofMarkdownOf } from '../../../src/projections/digest/proof-markdown.js'
import { debrisOf, withFolders } from '../../../src/rules/merge/debris.js'
import { refuseCandidate } from '../../../src/rules/merge/guards.js'
import { faultOf, repairRequest } from '../../../src/rules/merge/repair.js'
import { event, finished, given, landed, openedForEvidence, published, seen } from '../../support/story.js'

const tracked = withFolders(['src/a.js', 'web/package.json', 'action/package.json', 'action/dist/index.js'])

test.each([
  ['dist/a.js', undefined, 'dist/'],
  ['web/build/a.js', undefined, 'web/build/'],
  ['src/__pycache__/a.pyc', undefined, 'src/__pycache__/'],
  ['src/build/a.js', undefined, undefined],
  ['action/dist/more.js', undefined, undefined],
  ['build', undefined, undefined],
  ['src/link', '../web', undefined],
  ['src/link', '../../app/web', 'src/link'],
  ['link', '/opt/data', 'link'],
])('%s, leading to %s, is named as %s', (path, target, named) => {
  expect(debrisOf({ path, target, bytes: 1 }, tracked)?.path).toBe(named)
})

const link = { path: 'node_modules', why: 'a link out of the repo' }

function after(...story) {
  const shift = given(openedForEvidence({ tasks: ['a'], mergeCap: 1 }), finished('a'), ...story)
  return { shift, task: shift.tasks.get('a') }
}

test.each([
  ['debris', [published('a', { debris: [link] }), seen('a')], 'node_modules (a link out of the repo)'],
  ['dropped-history', [published('a'), seen('a', { obstacle: 'it is built on abc' })], 'built on abc'],
])('%s holds a merge, and is named', (code, story, words) => {
  const { shift, task } = after(...story)
  expect(refuseCandidate(shift, task, task.result.changes[0])).toEqual({ code, reason: expect.stringContaining(words) })
})

test('what was left out is named to the person and to a repair, with where it is', () => {
  const [sealed, pushed] = published('a')
  const leftOut = [{ repo: 'app', folder: '/kept/app', count: 1, files: [link] }]
  const story = [event(sealed.type, { ...sealed.data, leftOut }), pushed, seen('a', { checks: 'red' })]
  const { shift, task } = after(...story)
  const texts = [
    repairRequest(shift, task, faultOf(shift, task)).remark,
    proofMarkdownOf(shift, task),
    agendaOf(after(...story, landed('a', 'person')).shift).find((item) => item.task === 'a').what,
  ]
  for (const text of texts) expect(text).toMatch(/kept in `\/kept\/app`.*node_modules/s)
  expect(proofMarkdownOf(shift, task, { isPublic: true })).toMatch(/kept in its worktree.*node_modules/s)
})
