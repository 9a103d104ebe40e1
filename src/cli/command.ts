import type { Ports } from '../commands/ports.js'

export type Audience = 'Set up' | 'Run a shift' | 'Review' | 'Audit' | 'Workers' | 'Automate'

/** One run of a command. */
export interface Call {
  args: string[]
  /** By camelCase name. The flags that every command takes are here too: `json`, `home`, `mind` and `config`. */
  options: Record<string, string | boolean | undefined>
  /** The real outside world. It is made on first use, and closed when the command ends. */
  ports(): Promise<Ports>
}

export interface Reply {
  /** Printed under `--json`. Undefined when the command has printed for itself. */
  json: unknown
  /** Printed otherwise. What users and workers wrote must have passed through `printable` or `oneLine`. */
  text: string
  exitCode?: number
}

export type Handler = (call: Call) => Promise<Reply>

/** A command as `--help` and the reference show it. Its code is loaded only when it runs. */
export interface CommandSpec {
  /** The words, then the arguments: `brief check <brief>`. */
  usage: string
  /** Another spelling of its last word. */
  alias?: string
  summary: string
  audience: Audience
  /** Without the leading `shiftledger`. */
  example: string
  /** Commander's flags, to what they do. One whose value is written `<name,...>` is a list, and may be repeated. */
  options?: Record<string, string>
  /** Left out of `--help`: for the product's own use. */
  internal?: boolean
  /** Left out of the overview, but in the reference. */
  unlisted?: boolean
  /** Left out of the overview until a PostgreSQL store is configured. */
  needsStore?: boolean
  load(): Promise<{ handler: Handler }>
}

/** For verbs that share a module. */
export function verb<Name extends string>(
  load: () => Promise<Record<Name, Handler>>,
  name: NoInfer<Name>,
): CommandSpec['load'] {
  return async () => ({ handler: (await load())[name] })
}
