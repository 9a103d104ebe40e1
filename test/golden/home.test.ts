import { hash } from 'node:crypto'
import { realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { isKnown, openLedger } from '../../src/index.js'
import { writeFiles } from '../support/git.js'
import { sql } from '../support/postgres.js'
import { ok } from '../support/reviewing.js'
import { withPostgres } from '../support/with-postgres.js'
import { workshop } from '../support/workshop.js'
import { eventsAt, linesOf, pathOf, textOf } from './ledgers.js'

/** A home knows a Mind by its path, so the lines get the workshop's, and are chained again. */
const moved = (name, shop) => textOf(name).replaceAll('/srv/golden/mind', realpathSync(shop.mind))

function rechained(text) {
  let last = '0'.repeat(64)
  return text.replace(/^(.*),"hash":"\w+"}$/gm, (_line, body) => {
    last = hash('sha256', last + body)
    return `${body},"hash":"${last}"}`
  })
}

test.each(['home', 'roster'])('the golden %s ledger verifies, and each of its events is known', async (name) => {
  expect((await eventsAt(pathOf(`${name}.jsonl`))).filter(isKnown)).toEqual(linesOf(`${name}.jsonl`))
})

test('the golden home shows the inbox, the runs and the shifts that the release showed, and goes on', async () => {
  // An approval covers the agent's command. It is never run here.
  const shop = workshop({ config: { agents: { worker: { command: ['/srv/golden/worker.sh'] } } } })
  const { manifest, inbox, automation, shifts } = JSON.parse(moved('home.json', shop))
  writeFiles(shop.mind, { 'automations/deps.md': manifest })
  writeFiles(shop.home, {
    host: 'laptop',
    'ledger.jsonl': rechained(moved('home.jsonl', shop)),
    'reviewed/leases/ledger.jsonl': textOf('shifts/reviewed.jsonl'),
    'overwritten/leases/ledger.jsonl': textOf('shifts/mind-overwritten.jsonl'),
    'shared/leases/ledger.jsonl': textOf('shifts/two-hosts.jsonl'),
  })
  expect(await ok(shop, 'inbox')).toMatchObject(inbox)
  expect(await ok(shop, 'automation', 'show', 'deps')).toMatchObject(automation)
  const slots = shifts.map(({ slot }) => slot)
  expect((await ok(shop, 'stats')).shifts.filter(({ slot }) => slots.includes(slot))).toMatchObject(shifts)

  await ok(shop, 'inbox', 'dismiss', `${inbox.items[0].id}`)
  expect((await ok(shop, 'inbox')).items).toMatchObject(inbox.items.slice(1))
  await ok(shop, 'verify', join(shop.home, 'ledger.jsonl'))
})

withPostgres('the golden roster', (server) => {
  test('keeps its slot from another Mind, as it did, and takes a new one', async () => {
    const store = await server.database()
    const tableMaker = await openLedger(`${store}#other`)
    await tableMaker.append([{ type: 'note.added', actor: 'test', data: { text: 'first' } }]).finally(tableMaker.close)
    const [{ seq, id }] = linesOf('roster.jsonl')
    const row = ['/roster', seq, id, textOf('roster.jsonl').trimEnd()]
    await sql(store, 'INSERT INTO shiftledger.lines VALUES ($1, $2, $3, $4)', row)
    const shop = workshop({ tasks: {}, env: { SHIFTLEDGER_STORE: store } })
    const { code, error } = JSON.parse(textOf('roster.json'))

    shop.setBrief({}, 'shared')
    const owner = /belongs to .*?\./.exec(error)[0]
    expect(await shop.json('tick', 'shared')).toMatchObject({ code, error: expect.stringContaining(owner) })

    rmSync(join(shop.mind, 'batches/shared.md'))
    await ok(shop, 'tick', 'night')
    expect((await eventsAt(`${store}#%2Froster`)).map(({ data }) => data.slot)).toEqual(['shared', 'night'])
  })
})
