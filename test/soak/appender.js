// Appends notes until it is killed, and prints each one only once it is acknowledged.
import { writeSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { openLedger } from '../../dist/index.js'

const ledger = await openLedger(process.argv[2])
for (let count = 1; ; count++) {
  const note = { type: 'note.added', actor: 'soak', data: { text: 'x'.repeat((count * 997) % 5000) } }
  for (const { seq, hash } of await ledger.append([note, note])) writeSync(1, `${seq}:${hash}\n`)
  if (count % 5 === 0) await sleep(500)
}
