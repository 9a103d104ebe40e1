import pg from 'pg'
import { expect, test } from 'vitest'
import { settingsOf } from '../../../src/store/postgres/database.js'

test('options in the address are sent too, and cannot make an append less durable', () => {
  const address = 'postgres://night@db.example/ledgers?options=-c%20synchronous_commit%3Doff&application_name=night'
  expect(new pg.Client(settingsOf(address)).connectionParameters).toMatchObject({
    application_name: 'night',
    options: expect.stringMatching(/^-c synchronous_commit=off -c synchronous_commit=on /),
  })
})
