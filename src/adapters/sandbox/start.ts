// The process that stands between a confined command and whoever started it. It runs the proxy, and tidies up.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { constants } from 'node:os'
import { SandboxManager } from '@anthropic-ai/sandbox-runtime'
import type { Blocked } from '../../events/sandbox.js'
import { denialLine, describeBlocked } from '../../projections/digest/sandbox.js'
import { sessionFiles } from '../home/session-files.js'
import type { Confinement } from '../ports/sandbox.js'
import { noteDenial } from './denials.js'
import { passedEnvironment } from './environment.js'
import { policyOf } from './policy.js'
import { emptyFolderOf, prepare, tidyUp } from './prepare.js'
import { whyNoSandbox } from './probe.js'
import { innerScript, outerScript } from './script.js'

/** A session's denials are written as they come, since this process may be killed with it. */
function watchDenials({ home, session }: Confinement): Blocked {
  const blocked: Blocked = { network: [], write: [] }
  SandboxManager.getSandboxViolationStore().subscribe((violations) => {
    if (!noteDenial(blocked, violations.at(-1)?.line ?? '', home) || !session) return
    try {
      writeFileSync(sessionFiles(session).blocked, JSON.stringify(blocked))
    } catch {
      // A full disk must not end the session.
    }
  })
  return blocked
}

async function runInside(confinement: Confinement, command: string[], stop: AbortSignal): Promise<number> {
  const cwd = process.cwd()
  const { env, ...places } = await prepare(confinement)
  process.chdir(emptyFolderOf(confinement))
  const policy = policyOf(confinement, places, process.env)
  await SandboxManager.initialize(policy, undefined, true)
  const [hosts, proxyToken] = [policy.network.allowedDomains, SandboxManager.getProxyAuthToken() ?? '']
  const wrapped = await SandboxManager.wrapWithSandbox(innerScript({ command, cwd, env, hosts, proxyToken }))
  if (stop.aborted) return 128 + constants.signals.SIGTERM
  const child = spawn('bash', ['--norc', '-c', outerScript(wrapped, confinement.session !== undefined)], {
    env: passedEnvironment(process.env, confinement),
    stdio: 'inherit',
  })
  // A supervisor signals each of a session's processes itself.
  if (!confinement.session) stop.addEventListener('abort', () => child.kill())
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals]
  return code ?? 128 + constants.signals[signal]
}

/** Runs a command in the sandbox, and returns its exit status. It throws, and runs nothing, if there is no sandbox. */
export async function startConfined(confinement: Confinement, command: string[], stop: AbortSignal): Promise<number> {
  const obstacle = await whyNoSandbox()
  if (obstacle) throw new Error(obstacle)
  const blocked = watchDenials(confinement)
  try {
    const status = await runInside(confinement, command, stop)
    const denial = status !== 0 && !confinement.session && describeBlocked(blocked)
    if (denial) process.stderr.write(`${denialLine(denial)}\n`)
    return status
  } finally {
    await Promise.all([SandboxManager.reset(), tidyUp(confinement)])
  }
}
