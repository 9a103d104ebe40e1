import { readFileSync, writeFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { workshop } from '../support/workshop.js'

test('a command whose reader has gone ends with its own status, and says nothing of it', async () => {
  const shop = workshop({ brief: { shadow: 'yes' } })
  const unread = (...args) => {
    const { child, ended } = shop.start(...args)
    child.stdout.destroy()
    return ended
  }

  expect(await unread('run', 'night')).toMatchObject({ code: 0 })
  expect(shop.events('shift.closed')).toHaveLength(1)
  expect(await unread('log', '--follow')).toMatchObject({ code: 0, stderr: '' })

  writeFileSync(shop.ledger(), readFileSync(shop.ledger(), 'utf8').replace('"actor":"w', '"actor":"W'))
  for (const command of ['audit', 'verify'])
    expect(await unread(command, shop.ledger()), command).toMatchObject({ code: 1, stderr: '' })
})
