// What a scripted model can be told to do, in the same words for every agent.

export type Fault =
  | 'usage-limit'
  | 'rate-limit'
  | 'login'
  | 'no-credit'
  | 'unknown-model'
  | 'too-long'
  | 'overload'
  | 'lost-network'
  | 'unheard-of'

export type Step =
  | { sh: string }
  | { report: string[] }
  /** A new file, through the agent's own editing tool. A relative path starts at its working folder. */
  | { write: string; text: string }
  | { tool: string; input: object }
  /** Starts a subagent with this prompt, which chooses its script, and waits for it. */
  | { subagent: string }
  /** Ends the session, as does the end of its steps. */
  | { say: string }
  /** Answers this request and every retry of it. */
  | { fail: Fault }
  | { hang: true }

/**
 * A conversation follows the first key that its prompt contains. The value has the steps of the first such
 * conversation, of the second, and so on; the last repeats.
 */
export type Script = Record<string, Step[][]>

/** What every reply is billed. */
export const price = { input: 300, cacheReads: 2000, output: 50 }

/** How long a usage limit lasts. */
export const limitSeconds = 2 * 3600

const quoted = (word) => `'${word.replaceAll("'", `'\\''`)}'`

export const commandOf = (step) => step.sh ?? (step.report && `shiftledger report ${step.report.map(quoted).join(' ')}`)
