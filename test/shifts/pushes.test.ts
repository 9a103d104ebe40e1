import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scripts, workshop } from '../support/workshop.js'

const pushing = (...pushes) =>
  pushes
    .map(([kind, text]) => `echo '${JSON.stringify({ kind: 'push', class: kind, text })}' >> "$SHIFTLEDGER_OUTBOX"\n`)
    .join('') + scripts.done

test('a worker’s pushes are classed, folded and cut off, and the digest has them all', async () => {
  const shop = workshop({
    config: { notify: [{ command: ['sh', '-c', '(cat; echo) >> ../pushed.jsonl'] }] },
    worker: pushing(
      ['data-loss', 'table 1 is gone'],
      ['data-loss', 'Table 2 is gone!'],
      ['fyi', 'all is well'],
      ['runaway', 'jobs multiply'],
      ['blocked', 'pick a licence'],
      ['security', 'a key is public'],
    ),
  })

  expect(await shop.json('run')).toMatchObject({ counters: { pushes: 3 } })
  const pushed = readFileSync(join(shop.root, 'pushed.jsonl'), 'utf8').split('\n').filter(Boolean)
  expect(pushed.map((line) => JSON.parse(line))).toMatchObject([
    { title: 'shiftledger night: data-loss (a)', text: 'table 1 is gone' },
    { title: 'shiftledger night: runaway (a)', text: 'jobs multiply' },
    { title: 'shiftledger night: blocked (a)', text: 'pick a licence' },
  ])
  const { stdout } = await shop.cli('digest')
  for (const finding of ['3 alerts were sent', '1 repeat folded', '(security) was withheld', '1 report rejected']) {
    expect(stdout).toContain(finding)
  }
  expect(await shop.json('audit')).toMatchObject({ ok: true })
})

test.each([
  [[{ command: ['sh', '-c', 'echo no signal >&2; exit 1'] }], 'no signal'],
  [[], 'no channel is set'],
])('a failed delivery is recorded once, and shown (%#)', async (notify, reason) => {
  const shop = workshop({ config: { notify }, worker: pushing(['security', 'a key is public']) })

  expect(await shop.json('run')).toMatchObject({ tasks: [{ state: 'done' }], counters: { pushes: 0 } })
  expect(shop.data('push.failed')).toMatchObject([{ reason: expect.stringContaining(reason) }])
  expect((await shop.cli('digest')).stdout).toContain(reason)
})
