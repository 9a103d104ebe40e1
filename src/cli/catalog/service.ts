import { type CommandSpec, verb } from '../command.js'

export const service: CommandSpec[] = [
  {
    usage: 'serve [shift]',
    summary: 'Run the Mind’s shifts as they come due, and offer them as a page and an API.',
    audience: 'Run a shift',
    example: 'serve --port 4820',
    options: {
      '--port <n>': 'the port; 0 for any (4820 by default, or any if that is taken)',
      '--host <address>': 'the address to listen on (127.0.0.1 by default)',
      '--allow-host <name,...>': 'the names under which a proxy or a tunnel offers it',
      '--read-only': 'run nothing, and refuse every write',
    },
    load: () => import('../handlers/serve.js'),
  },
  {
    usage: 'mcp',
    summary:
      'Serve the Model Context Protocol on stdio: status, digest, explain, recall and, in a worker, its reports.',
    audience: 'Workers',
    example: 'mcp --mind ~/mind',
    load: () => import('../handlers/mcp.js'),
  },
]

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
