import { createInterface } from 'node:readline'
import { Failure } from '../failure.js'
import { interruption } from './signals.js'
import { paint, wrapped } from './views/layout.js'

export function isInsideAgent(): boolean {
  return Boolean(process.env.SHIFTLEDGER_LEASE || process.env.SHIFTLEDGER_AUTOMATION)
}

/** The guards are there to stop a worker's mistakes, so a worker cannot speak for the person. */
export function requirePerson(verb: string): void {
  if (isInsideAgent()) throw new Failure('not-a-person', `Only a person may ${verb}, and this is an agent's session.`)
}

/** Questions to a person at a terminal, or to a pipe that holds their answers, one a line. */
export interface Dialogue {
  /** Prose, which is wrapped to fit. */
  say(text: string): void
  /** Lines that must stay as they are, such as a diff's. */
  show(lines: string[]): void
  /** Undefined for a pipe. */
  width: number | undefined
  /** Undefined once the input has ended or Ctrl-C was pressed. */
  ask(question: string): Promise<string | undefined>
  /** Free text, in which `s` and `q` mean what they do in a menu. Undefined for those. */
  write(question: string): Promise<string | undefined>
  /** A choice is taken by its word or its first letter, and an empty line is `skip`. */
  choose<Choice extends string>(question: string, choices: Choice[]): Promise<Choice | 'skip' | undefined>
  hasEnded(): boolean
  close(): void
}

export function openDialogue(output: NodeJS.WriteStream): Dialogue {
  // A terminal in raw mode sends no signal for Ctrl-C, so a merge that is under way runs to its end.
  const terminal = process.stdin.isTTY === true && output.isTTY === true
  const width = output.columns || undefined
  const reader = createInterface({ input: process.stdin, output, terminal, historySize: 0 })
  // The iterator keeps the lines that come while no question is open, as all of a pipe's do.
  const lines = reader[Symbol.asyncIterator]()
  let [ended, closed] = [false, false]
  const end = (): void => {
    ended = true
    reader.close()
  }
  reader.on('SIGINT', end).on('close', () => {
    closed = true
  })
  interruption().addEventListener('abort', end)
  const show = (lines: string[]): void => void output.write(lines.map((line) => `${line}\n`).join(''))
  const say = (text: string): void => show([wrapped(text, width)])

  async function ask(question: string): Promise<string | undefined> {
    if (ended) return undefined
    reader.setPrompt(`${question} `)
    if (closed) output.write(reader.getPrompt())
    else reader.prompt()
    const { value, done } = await lines.next()
    ended ||= done === true
    // A terminal has echoed what was typed.
    if (ended || !process.stdin.isTTY) say('')
    return ended ? undefined : value.trim()
  }

  async function write(question: string): Promise<string | undefined> {
    const typed = await ask(question)
    if (/^(q|quit)$/i.test(typed ?? '')) end()
    return ended || /^(s|skip)$/i.test(typed ?? '') ? undefined : typed
  }

  async function choose<Choice extends string>(question: string, choices: Choice[]) {
    const all = [...choices, 'skip' as const]
    const menu = [...all, 'quit'].map((choice) => `[${paint.bold(choice.charAt(0))}]${choice.slice(1)}`).join(', ')
    for (;;) {
      const typed = (await ask(`${question} ${menu}:`))?.toLowerCase()
      if (typed === 'q' || typed === 'quit') end()
      if (ended || typed === undefined) return undefined
      const chosen = typed === '' ? 'skip' : all.find((choice) => choice === typed || choice.charAt(0) === typed)
      if (chosen) return chosen
      say('Type one of the letters in brackets.')
    }
  }

  return { say, show, width, ask, write, choose, hasEnded: () => ended, close: () => reader.close() }
}
