import type { CommandSpec } from '../command.js'

export const workers: CommandSpec[] = [
  {
    usage: 'report <kind> [text...]',
    summary:
      'Add a line to this worker’s outbox: note, decision, question, idea, usage, proof, draft, push, packet, witness or done. Fields are flags: --not-checked, --tokens, --class and so on.',
    audience: 'Workers',
    example: 'report done "the parser takes CRLF"',
    load: () => import('../handlers/report.js'),
  },
  {
    usage: 'hook pre-tool-use',
    summary: 'Judge an agent’s tool call, read from standard input. Exit 2 blocks it.',
    audience: 'Workers',
    example: 'hook pre-tool-use < call.json',
    load: () => import('../handlers/pre-tool-use.js'),
  },
]
