import { expect, test } from 'vitest'
import { commit, git } from '../support/git.js'
import { byTask, expectCleanAudit, ok, prepareNext } from '../support/reviewing.js'
import { scripts, workshop } from '../support/workshop.js'

const review = (shop, ...answers) => shop.piped(answers.map((answer) => `${answer}\n`).join(''), 'review')
const standingsOf = ({ tasks }) => Object.fromEntries(tasks.map(({ id, standing }) => [id, standing]))

test('what a person decides one morning holds in the next night, and what they left is in the next queue', async () => {
  const shop = workshop({
    tasks: {
      back: {},
      no: {},
      undo: {},
      more: {},
      asks: {},
      red: { Witness: '`false`' },
      idle: { Autonomy: 'human-required' },
    },
    brief: { 'max-workers': 4, 'max-sessions': 6 },
    worker: byTask({ asks: 'shiftledger report question "Which format?"' }),
    remotes: true,
  })
  await ok(shop, 'run', 'night')
  git(shop.mind, 'pull', '--quiet')

  await ok(shop, 'retry', 'back', 'Add a line')
  expect((await ok(shop, 'retry', 'back', 'Add a second file')).message).toContain('replaces your remark “Add a line”')
  expect((await ok(shop, 'drop', 'no', 'Not wanted')).message).toMatch(/branch shiftledger\/no.*shiftledger retry no/)
  await ok(shop, 'drop', 'idle')
  for (const task of ['undo', 'more']) await ok(shop, 'merge', task)
  await ok(shop, 'revert', 'undo', 'It breaks empty input')
  expect((await ok(shop, 'retry', 'more', 'Cover tabs too')).message).toContain('the task more_follow_up')
  commit(shop.mind, { 'notes.md': 'The evening begins.\n' })
  git(shop.mind, 'push', '--quiet')
  expect(standingsOf(await ok(shop, 'status'))).toEqual({
    back: 'sent back',
    no: 'dropped',
    undo: 'reverted',
    more: 'merged',
    asks: 'asks you',
    red: 'failing',
    idle: 'dropped',
  })

  await prepareNext(shop, { tasks: ['back', 'no', 'undo', 'more_follow_up', 'red'], 'max-workers': 4 })
  shop.setWorker(`git merge --quiet --no-edit origin/main; cat > "$SHIFTLEDGER_TASK.told"; ${scripts.done}`)
  expect(standingsOf(await ok(shop, 'run', 'second'))).toMatchObject({ back: 'ready to merge', no: 'skipped' })

  const told = (task) => git(shop.app, 'show', `shiftledger/${task}:${task}.told`)
  expect(told('back')).toMatch(/sent this task back: Add a second file/)
  expect(told('back')).not.toContain('Add a line')
  expect(told('undo')).toContain('said why: It breaks empty input')
  expect(told('more_follow_up')).toMatch(/Cover tabs too[\s\S]*follows the task more/)
  expect(shop.data('task.recorded', 'second').find(({ task }) => task === 'more_follow_up').document.witness).toBeNull()
  expect(git(shop.appRemote, 'show', 'shiftledger/no:no.txt')).toBe('fixed')
  expect((await shop.cli('digest')).stdout).toMatch(/^\|.*`red`: it was finished in night, but its witness failed/m)
  const [{ diff, since }] = (await ok(shop, 'show', 'back')).diffs
  expect([diff, since.diff].map((text) => text.match(/(?<=^\+\+\+ b\/).*/gm))).toEqual([
    ['back.told', 'back.txt'],
    ['back.told'],
  ])

  const { stdout } = await review(shop, 's', 's', 's', 's', 'd', 'Too hard', '')

  expect(stdout.match(/(?<=^── \d of \d: ).*?(?= ─)/gm)).toEqual([
    'task back',
    'task undo',
    'task more_follow_up',
    'task asks, from night',
    'task red, from night',
    'the minutes',
  ])
  expect(stdout).toMatch(/since you last looked[\s\S]*You had said: Add a second file/)
  expect(shop.data('task.answered')).toEqual([])
  expect(shop.data('task.dropped').at(-1)).toEqual({ task: 'red', text: 'Too hard' })
  for (const slot of ['night', 'second']) await expectCleanAudit(shop, slot)
})
