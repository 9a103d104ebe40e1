import { join } from 'node:path'
import { type Case, type Row, scratch } from '../measure.js'
import { bareStart, compareTimes, executable, node, workplace } from '../workplace.js'

export const startUp: Case = async ({ rounds }) => {
  const [place, cwd] = [workplace().options, scratch()]
  const worker = {
    SHIFTLEDGER_ROLE: 'work',
    SHIFTLEDGER_OUTBOX: join(cwd, 'outbox'),
    SHIFTLEDGER_MIND: place.cwd,
  }
  const options = { cwd, env: { ...place.env, ...worker } }
  const input = JSON.stringify({ tool_name: 'Bash', tool_input: { command: 'npm test > log && git commit -am Mend' } })

  const commands: [string, number, () => { ms: number }][] = [
    ['`report`', 1.5, () => node([executable, 'report', 'note', 'The parser now takes CRLF.'], options)],
    ['The tool hook', 1.5, () => node([executable, 'hook', 'pre-tool-use'], { ...options, input })],
  ]
  const rows: Row[] = []
  for (const [work, atMost, run] of commands) {
    rows.push({ work, ...(await compareTimes(rounds, () => run().ms, bareStart, '`node -e 0`')), atMost })
  }
  return rows
}
