import { afterAll, beforeAll, describe, inject } from 'vitest'
import { lacks, postgres } from './needs.js'
import { serverAt, startPostgres } from './postgres.js'

/** A group of tests on the run's one server. */
export function withPostgres(name, tests) {
  describe.skipIf(lacks(postgres, name))(name, () => tests(serverAt(inject('postgresFolder') ?? '')))
}

/** A group of tests that stop their server. It is filled in before the first of them runs. */
export function withOwnPostgres(name, tests) {
  describe.skipIf(lacks(postgres, name))(name, () => {
    const server = {}
    beforeAll(async () => void Object.assign(server, await startPostgres()))
    afterAll(() => server.remove?.())
    tests(server)
  })
}
