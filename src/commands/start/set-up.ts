import { existsSync } from 'node:fs'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { remove } from '../../adapters/files.js'
import { currentBranch } from '../../adapters/git/history.js'
import { createOwnFolder, hasOwnBranch, tasksBranch } from '../../adapters/mind/own-branch.js'
import { holdsMind } from '../../adapters/mind/root.js'
import { addAgent, type Scaffold, scaffoldMind } from '../../adapters/scaffold.js'
import type { Config } from '../../documents/config.js'
import { quoted } from '../../documents/spelling.js'
import { acpCommands } from '../../documents/templates/config.js'
import { Failure } from '../../failure.js'
import { slugOf } from '../../text/names.js'
import { agentNamed } from '../lease/agents.js'
import type { Ports } from '../ports.js'
import type { MindRef } from '../shift/context.js'

export interface SetUp extends MindRef {
  /** What was found, if the configuration was written just now. */
  made?: Scaffold
  /** The brief's `worker-backend` that runs the agent which was asked for. Null for the usual worker. */
  workerBackend?: string | null
}

/** A program and its arguments, with the files among them found from the working folder. */
function commandOf(program: string): string[] {
  const words = acpCommands.get(program) ?? (existsSync(program) ? [program] : program.trim().split(/\s+/))
  const isFile = (word: string, index: number): boolean => (index > 0 || word.includes('/')) && existsSync(word)
  return words.map((word, index) => (isFile(word, index) && /[./]/.test(word) ? resolve(word) : word))
}

/** Other clones have the repo's files at the same distance from the Mind. */
function fromMind(root: string, command: string[]): string[] {
  const top = resolve(root, '../../..')
  return command.map((word) => (hasOwnBranch(root) && word.startsWith(`${top}/`) ? relative(root, word) : word))
}

async function backendFor(ports: Ports, ref: MindRef, config: Config, agent: string): Promise<string> {
  const command = commandOf(agent)
  const known =
    agentNamed(config, agent) ??
    Object.values(config.agents).find((it) => it.command?.join('\0') === command.join('\0'))
  if (known) return known.name
  await ports.processes.require(command[0] ?? '', resolve('.'))
  const file = ref.config ?? join(ref.mind, 'shiftledger.yaml')
  let name = config.agents.worker ? slugOf(basename(command[0] ?? '')) : 'worker'
  while (config.agents[name] || config.readyAgents.includes(name)) name += '_2'
  await addAgent(file, name, fromMind(dirname(file), command))
  ports.warn(`Added ${quoted(agent)} to ${file}, as the agent ${name}.`)
  return name
}

/** Writes a configuration from what is found, on a branch of its own unless the repo holds a Mind's files. */
async function configure(ports: Ports, repo: string, agent?: string): Promise<Scaffold> {
  const { readyAgents } = await ports.mind(repo, null).config()
  const program = agent === undefined || readyAgents.includes(agent) ? undefined : commandOf(agent)
  if (program) await ports.processes.require(program[0] ?? '', resolve('.'))
  const root = hasOwnBranch(repo) || holdsMind(repo) ? repo : await createOwnFolder(repo)
  const code = hasOwnBranch(repo) ? resolve(repo, '../../..') : repo
  const worker = program ? fromMind(root, program) : agent
  const made = await scaffoldMind(root, null, { worker, ...(hasOwnBranch(root) && { code }) })
  if (!made.createdConfig || worker || made.agent) return made
  await remove(made.configFile)
  throw new Failure('no-agent', 'No coding agent is on your PATH. Install one, or name a program with --agent.')
}

/** The Mind to start from. A repo that has none gets one. */
export async function setUpMind(ports: Ports, found: MindRef, agent?: string): Promise<SetUp> {
  if (!hasOwnBranch(found.mind) && (await currentBranch(found.mind)) === tasksBranch) {
    const mend = 'Switch back to your code: `shiftledger mind` then prints the folder that has this branch.'
    throw new Failure('checkout-busy', `${found.mind} has ${tasksBranch} checked out. ${mend}`)
  }
  const isConfigured = found.config !== null || existsSync(join(found.mind, 'shiftledger.yaml'))
  const made = isConfigured ? undefined : await configure(ports, found.mind, agent)
  const ref = { ...found, mind: made?.root ?? found.mind }
  const setUp = made?.createdConfig ? { ...ref, made } : ref
  if (agent === undefined) return setUp
  const name = await backendFor(ports, ref, await ports.mind(ref.mind, ref.config).config(), agent)
  return { ...setUp, workerBackend: name === 'worker' ? null : name }
}
