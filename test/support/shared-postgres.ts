import { postgres } from './needs.js'
import { startPostgres } from './postgres.js'

/** One server for the whole run. Each test makes a database of its own in it. */
export default async function sharePostgres({ provide }) {
  if (!postgres.path) return undefined
  const server = await startPostgres()
  provide('postgresFolder', server.folder)
  return server.remove
}
