import { hasOwnBranch } from '../../adapters/mind/own-branch.js'
import { findMindRoot, requireMindRoot } from '../../adapters/mind/root.js'
import type { Mind } from '../../adapters/ports/mind.js'
import type { MindContext } from '../../attention/commands/context.js'
import { knownMind, registryOf } from '../../commands/registry.js'
import type { ShiftRef } from '../../commands/shift/context.js'
import { messageOf } from '../../failure.js'
import type { Call } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { pathOption, textOption } from '../options.js'
import { warn } from '../output.js'

/** `--mind`, else a worker's own Mind, else the repo around the working folder, else this home's only Mind. */
export async function mindRootOf(call: Call): Promise<string> {
  const named = textOption(call, 'mind') ?? process.env.SHIFTLEDGER_MIND
  const around = named === undefined ? await findMindRoot('.') : await requireMindRoot(named)
  if (around) return around
  const [only, other] = (await registryOf(await call.ports()).state()).minds.keys()
  return only && !other ? only : requireMindRoot('.')
}

/** A Mind under `--config`, else the configuration that it was registered with, which the dispatcher uses too. */
export async function mindRef(call: Call, root?: string): Promise<Pick<ShiftRef, 'mind' | 'config'>> {
  const mind = root ?? (await mindRootOf(call))
  return { mind, config: pathOption(call, 'config') ?? (await knownMind(await call.ports(), mind)).config }
}

export async function mindFor(call: Call, root?: string): Promise<Mind> {
  const { mind, config } = await mindRef(call, root)
  return (await call.ports()).mind(mind, config)
}

/** A new file goes where `--mind` or the working folder says, and so never from a worker into the person's checkout. */
export async function mindToWriteIn(call: Call): Promise<Mind> {
  const root = await requireMindRoot(textOption(call, 'mind') ?? '.')
  // A worker's worktree leads to this one too.
  if (hasOwnBranch(root)) requirePerson('write in the Mind')
  return mindFor(call, root)
}

/** On a branch of its own, the Mind first takes in other clones' tasks, whose ids are not free, and then shares ours. */
export async function writeInSync<Result>(mind: Mind, write: () => Promise<Result>): Promise<Result> {
  await mind.sync(false).catch(messageOf)
  const result = await write()
  const unsynced = await mind.sync(true).catch(messageOf)
  if (unsynced) warn(unsynced)
  return result
}

export async function mindContextFor(call: Call): Promise<MindContext> {
  const mind = await mindFor(call)
  return { ports: await call.ports(), mind, settings: (await mind.config()).attention }
}
