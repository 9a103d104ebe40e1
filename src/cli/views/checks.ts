import type { Check } from '../../commands/doctor/check.js'
import { oneLine, printable } from '../../text/printable.js'
import { paint } from './layout.js'

const marks = { ok: paint.green('ok'), warning: paint.yellow('warning'), failed: paint.red('FAILED') }

export function checkRows({ name, status, message }: Check): string[][] {
  const [first = '', ...rest] = printable(message).split('\n')
  return [[marks[status], oneLine(name), first], ...rest.map((line) => ['', '', line])]
}
