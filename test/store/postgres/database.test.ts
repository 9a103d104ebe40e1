import { expect, onTestFinished, test } from 'vitest'
import { parseAddress } from '../../../src/store/postgres/address.js'
import { openDatabase } from '../../../src/store/postgres/database.js'
import { withPostgres } from '../../support/with-postgres.js'

withPostgres('a session', (server) => {
  test('options in the address are sent too, and cannot make an append less durable', async () => {
    const options = encodeURIComponent('-c synchronous_commit=off -c work_mem=5MB')
    const database = openDatabase(parseAddress(`${await server.database()}&options=${options}#s`))
    onTestFinished(database.release)
    const text = `SELECT current_setting('synchronous_commit') AS durable, current_setting('work_mem') AS own`
    expect(await database.use((query) => query({ text }))).toEqual([{ durable: 'on', own: '5MB' }])
  })
})
