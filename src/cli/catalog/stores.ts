import { type CommandSpec, verb } from '../command.js'

const move = () => import('../handlers/move.js')

export const stores: CommandSpec[] = [
  {
    usage: 'export [shift] [file]',
    summary: 'Move a shift’s ledger from PostgreSQL into this home, or copy it to a file, byte for byte.',
    audience: 'Audit',
    example: 'export 2026-11-04-am',
    needsStore: true,
    load: verb(move, 'exporter'),
  },
  {
    usage: 'import [shift]',
    summary: 'Move a shift’s ledger into PostgreSQL from this home or from a file, byte for byte.',
    audience: 'Audit',
    example: 'import 2026-11-04-am',
    needsStore: true,
    load: verb(move, 'importer'),
  },
]
