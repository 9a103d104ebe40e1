import { expect, test } from 'vitest'
import { git } from '../support/git.js'
import { scripts, workshop } from '../support/workshop.js'

/** The task `a` asks at first, and keeps its second prompt. */
const worker = `if [ $SHIFTLEDGER_TASK = a ] && [ ! -e half.txt ]; then
  echo half > half.txt; shiftledger report question "Tabs or spaces?"; exit
fi
cat > "$SHIFTLEDGER_TASK.prompt"; ${scripts.done}`
const notify = [{ command: ['true'] }]

test('`run` waits for the answer that it pushed for, and the shift then goes on', async () => {
  const shop = workshop({
    tasks: { a: { Consequence: 'glance', Witness: '`true`' }, b: { 'Blocked-by': 'a' } },
    brief: { 'merge-cap': 1 },
    repo: { check: ['true'] },
    config: { notify },
    worker,
  })
  const running = shop.start('run', 'night', '--json')
  await shop.until('push.sent')
  await expect.poll(() => shop.events().at(-1).type).toBe('tick.ended')
  expect(shop.data('push.reserved')).toMatchObject([{ class: 'blocked', text: expect.stringContaining('Tabs or') }])
  expect(shop.events('shift.closing')).toEqual([])

  await shop.cli('answer', 'a', 'Spaces.')

  const { stdout } = await running.ended
  expect(JSON.parse(stdout)).toMatchObject({ state: 'closed', tasks: [{ state: 'merged' }, { state: 'done' }] })
  expect(git(shop.app, 'show', 'main:a.prompt')).toContain('You asked: Tabs or spaces?\nThe answer: Spaces.')
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})

test('a question frees its place and wakes nobody, and its answer reaches the next shift', async () => {
  const shop = workshop({ tasks: { a: {}, b: {} }, brief: { 'max-workers': 1 }, config: { notify }, worker })
  expect(await shop.json('run')).toMatchObject({
    state: 'closed',
    tasks: [{ state: 'parked' }, { state: 'done' }],
    counters: { pushes: 0, workersCrashed: 0 },
  })
  expect((await shop.cli('digest')).stdout).toContain('Tabs or spaces?')

  await shop.cli('answer', 'a', 'Spaces.')
  await shop.cli('review', '--minutes', '1')
  shop.setBrief({ tasks: ['a'] }, 'second')

  expect(await shop.json('run', 'second')).toMatchObject({ tasks: [{ id: 'a', state: 'done' }] })
  expect(git(shop.app, 'show', 'shiftledger/a:a.prompt')).toContain('The answer: Spaces.')
  expect((await shop.json('session', 'a')).sessions.map(({ slot }) => slot)).toEqual(['night', 'second'])
})

test('a decision keeps a task from merging unattended, and `retry` sends it back with a remark', async () => {
  const shop = workshop({
    tasks: { a: { Consequence: 'glance', Witness: '`true`' } },
    brief: { 'merge-cap': 1 },
    worker: `cat > a.prompt; shiftledger report decision "I chose tabs"; ${scripts.done}`,
  })
  const reasonAfterTick = async () => {
    await shop.cli('tick')
    return (await shop.json('status')).tasks[0].reason
  }
  await expect.poll(reasonAfterTick).toContain('decision')
  expect(await shop.cli('retry', 'a', 'Use spaces.')).toMatchObject({ code: 0 })

  expect((await shop.json('run')).tasks).toMatchObject([{ state: 'done', reason: expect.stringContaining('decision') }])
  expect(git(shop.app, 'show', 'shiftledger/a:a.prompt')).toContain('A person sent this task back: Use spaces.')
})
