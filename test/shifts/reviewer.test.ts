import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { expectCleanAudit, glance, onMain, reasonsOf } from '../support/reviewing.js'
import { scripts, workshop } from '../support/workshop.js'

const keepPrompt = 'cat > "$GATES/$SHIFTLEDGER_LEASE"'
const promptsOf = (shop, kind, slot = 'night') =>
  shop
    .data('lease.granted', slot)
    .filter(({ role, gathers }) => (gathers ?? role) === kind)
    .map(({ lease }) => readFileSync(join(shop.root, 'gates', lease), 'utf8'))

function reviewed(reviewer, options) {
  const shop = workshop({ repo: { check: ['true'] }, ...options })
  const worker = { command: [join(shop.root, 'worker.sh')] }
  shop.setConfig({
    agents: { worker, reviewer: { command: Array.isArray(reviewer) ? reviewer : ['sh', '-c', reviewer] } },
  })
  return shop
}

test('an objection is repaired, and the change then merges. The reviewer never has the worker’s account', async () => {
  const shop = reviewed(
    `${keepPrompt}; grep -q honest a.txt || shiftledger report finding "it is special-cased" --path a.txt --line 1
    ${scripts.done}`,
    {
      tasks: { a: glance('a') },
      brief: { 'merge-cap': 1, 'max-sessions': 4 },
      worker: `${keepPrompt}; if [ -e a.txt ]; then echo honest; else echo cheat; fi > next; mv next a.txt
      git add -A; git commit -qm TRUST-ME; echo TRUST-ME
      echo '{"kind":"proof","claim":"TRUST-ME"}\n{"kind":"done","text":"TRUST-ME"}' >> "$SHIFTLEDGER_OUTBOX"`,
    },
  )

  expect(await shop.json('run')).toMatchObject({ tasks: [{ state: 'merged' }], counters: { sessions: 4 } })

  expect(onMain(shop.app, 'a.txt')).toBe('honest')
  const [reviews, work] = [promptsOf(shop, 'review'), promptsOf(shop, 'work')]
  expect(reviews).toEqual([expect.stringMatching(/Do a\..*\+cheat/s), expect.stringContaining('+honest')])
  expect(reviews.join()).not.toContain('TRUST-ME')
  expect(work).toEqual([
    expect.stringContaining('A reviewer reads'),
    expect.stringContaining('a.txt:1: it is special-cased'),
  ])
  expect((await shop.cli('session', 'a')).stdout).toMatch(/review by reviewer.*objects, with 1 finding/)
  await expectCleanAudit(shop)
})

test('a second objection holds the change', async () => {
  const shop = reviewed('shiftledger report finding "no docs"', {
    tasks: { a: glance('a') },
    brief: { 'merge-cap': 1, 'max-sessions': 6 },
  })
  expect(reasonsOf(await shop.json('run')).a).toContain('its reviewer objects: no docs')
  expect(shop.data('lease.granted').filter(({ repairs }) => repairs)).toHaveLength(1)
  expect(shop.events('merge.reserved')).toEqual([])
  await expectCleanAudit(shop)
})

test('a reviewer that dies has not passed the change', async () => {
  const shop = reviewed('exit 1', { tasks: { a: glance('a') }, brief: { 'merge-cap': 1, 'max-sessions': 2 } })
  expect(reasonsOf(await shop.json('run')).a).toMatch(/review/)
  expect(shop.data('lease.reaped')).toContainEqual(expect.objectContaining({ outcome: 'dead', verdict: null }))
  expect(shop.events('merge.reserved')).toEqual([])
})

test('`brief check` counts the reviewer’s sessions, and no shift opens without its program', async () => {
  const shop = reviewed(['no-such-reviewer'], { tasks: { a: glance('a') }, brief: { 'max-sessions': 1 } })
  const { stdout } = await shop.cli('brief', 'check', 'batches/night.md')
  expect(stdout).toMatch(/too few for the reviewer.*Raise it to 2/)
  expect(stdout).toContain('the agent reviewer cannot start')
  expect((await shop.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ name: 'agent reviewer', status: 'failed' }),
  )
  expect((await shop.cli('run')).code).not.toBe(0)
  expect(shop.events('shift.opened')).toEqual([])
})

test('a repair is told of the failing test, and of all that the person said in earlier shifts', async () => {
  const tap = 'TAP version 13\\nnot ok 1 - adds up\\n  ---\\n  error: 3 is not 4\\n  ...\\n'
  const shop = workshop({
    tasks: { a: { Witness: `\`sh prove.sh\`` } },
    worker: `${keepPrompt}
    case $SHIFTLEDGER_SLOT in
      night) shiftledger report question "Tabs?"; exit;;
      second) echo true > prove.sh;;
      third) if [ -e a.txt ]; then echo true; else printf '%s\\n' "printf '${tap}'; seq 5000; exit 1"; fi > prove.sh; touch a.txt;;
    esac; ${scripts.done}`,
  })
  await shop.cli('run')
  for (const [slot, ...remark] of [
    ['second', 'answer', 'a', 'Spaces.'],
    ['third', 'retry', 'a', 'Keep it short.'],
  ]) {
    expect(await shop.cli(...remark)).toMatchObject({ code: 0 })
    await shop.cli('review', '--minutes', '1')
    shop.setBrief({}, slot)
    await shop.cli('run', slot)
  }

  const [, repair] = promptsOf(shop, 'work', 'third')
  for (const part of ['adds up', '3 is not 4', 'Keep it short.', 'The answer: Spaces.']) expect(repair).toContain(part)
})
