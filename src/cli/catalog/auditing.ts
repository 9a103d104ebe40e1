import { type CommandSpec, verb } from '../command.js'

export const auditing: CommandSpec[] = [
  {
    usage: 'audit [shifts...]',
    summary: 'Check the chain, and every rule at every event, of one shift or of several.',
    audience: 'Audit',
    example: 'audit batches/ledgers/2026-11-04-am.jsonl',
    load: verb(() => import('../handlers/ledger.js'), 'auditHandler'),
  },
  {
    usage: 'verify [shifts...]',
    summary: 'Check that no line of a ledger was changed or removed.',
    audience: 'Audit',
    example: 'verify batches/ledgers/2026-11-04-am.jsonl',
    options: { '--head <seq:hash>': 'a head, as `verify` printed it, that the ledger must still hold' },
    load: verb(() => import('../handlers/ledger.js'), 'verifyHandler'),
  },
  {
    usage: 'explain <task> [shift]',
    summary: 'Tell why a task ran, waited, merged or did not.',
    audience: 'Audit',
    example: 'explain fix_parser',
    options: { '--shift <shift>': 'the shift, if not the latest that had the task' },
    load: verb(() => import('../handlers/task.js'), 'explainHandler'),
  },
  {
    usage: 'log [shift]',
    summary: 'Print the events, one a line.',
    audience: 'Audit',
    example: 'log --follow',
    options: { '--follow': 'go on printing new ones', '--after <seq>': 'begin after this event' },
    load: verb(() => import('../handlers/ledger.js'), 'logHandler'),
  },
  {
    usage: 'replay [shift]',
    summary: 'Show the status as it was at an event or a time.',
    audience: 'Audit',
    example: 'replay --until 42',
    options: { '--until <when>': 'the last event to replay: its seq, or a time' },
    load: verb(() => import('../handlers/ledger.js'), 'replayHandler'),
  },
  {
    usage: 'append <text> [shift]',
    summary: 'Add a note from outside to a shift’s ledger.',
    audience: 'Audit',
    example: 'append "deployed to staging" --actor ci',
    options: {
      '--shift <shift>': 'the shift, if not the open or the latest one',
      '--actor <name>': 'who says so',
      '--id <ulid>': 'makes a repeat harmless: it returns the first event',
      '--expect <seq>': 'refuse unless the ledger’s head is this seq',
    },
    load: verb(() => import('../handlers/ledger.js'), 'appendHandler'),
  },
]
