import type { Transcript, TranscriptReader } from '../../adapters/ports/agents.js'
import type { SessionFolder } from '../../adapters/ports/home.js'
import type { AgentConfig } from '../../documents/config.js'
import type { Ending, Exit } from '../../events/session.js'
import { limits } from '../../limits.js'
import { clip, clipStart } from '../../projections/text.js'
import type { World } from '../world.js'

export interface Finished {
  exit: Exit
  transcript: Transcript
}

type Status = Pick<Exit, 'code' | 'signal' | 'ending'>

const deniedShown = 20

export function openTranscript(
  world: World,
  folder: SessionFolder,
  kind: AgentConfig['kind'],
): (final: boolean) => Promise<Transcript> {
  const reader: TranscriptReader = world.agent(kind).reader(world.mask)
  const readOn = reader.read && folder.follow((line) => reader.read?.(line))
  return async (final) => {
    await readOn?.(final)
    await reader.consult?.()
    return reader.transcript()
  }
}

export async function conclude(
  world: World,
  folder: SessionFolder,
  transcript: Transcript,
  status: Status,
): Promise<Finished> {
  // Masked before it is cut, since half a secret would no longer be recognised.
  const words = world.mask(transcript.result ?? (await folder.tail(4 * limits.outputChars)) ?? '')
  const denials = transcript.denials.slice(0, deniedShown).map((denial) => clip(world.mask(denial), 200))
  const output = clipStart(words.trim(), limits.outputChars)
  const { trouble, tooLong } = transcript
  return { exit: { ...status, trouble, ...(tooLong && { tooLong }), denials, output }, transcript }
}

/** What a session left in its folder, for one that nobody watched to its end. An exit that its supervisor left stands. */
export async function readSession(
  world: World,
  folder: SessionFolder,
  kind: AgentConfig['kind'],
  ending: Ending | null,
): Promise<Finished> {
  const transcript = await openTranscript(world, folder, kind)(true)
  await folder.boundOutput((work) => work())()
  const found = await conclude(world, folder, transcript, { code: null, signal: null, ending })
  return { transcript, exit: (await folder.leftExit()) ?? found.exit }
}
