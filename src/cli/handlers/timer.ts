import { realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
import { schedulerKinds, type TimerPlan } from '../../adapters/ports/timers.js'
import { forgetMind, registeredMinds, registerMind } from '../../commands/registry.js'
import { checkTimer } from '../../commands/shift/check-timer.js'
import { alternatives } from '../../documents/spelling.js'
import { Failure } from '../../failure.js'
import { printable } from '../../text/printable.js'
import { shortTime } from '../../text/wording.js'
import type { Call, Handler } from '../command.js'
import { requirePerson } from '../dialogue.js'
import { mindRootOf } from '../find/mind.js'
import { choiceOption, pathOption, textOption } from '../options.js'

/** Outside any Mind the files can still be refreshed, as long as there is a Mind for the timer to look after. */
async function rootToRegister(call: Call, known: number): Promise<string | undefined> {
  return mindRootOf(call).catch((error) => {
    if (known === 0 || textOption(call, 'mind') !== undefined) throw error
    return undefined
  })
}

function installView({ kind, files, envFile }: TimerPlan, minds: string[]): string[] {
  return [
    `Installed: ${kind} now runs \`shiftledger dispatch\` every minute, for`,
    ...minds.map((mind) => `  ${mind}`),
    'It wrote',
    ...files.map(({ path }) => `  ${path}`),
    `A pass gets today’s PATH and proxy, but no other variable of this shell. Put any that it needs, such as API keys, in ${envFile}`,
    ...(kind === 'systemd' ? ['To keep it running after you log out, run `loginctl enable-linger`.'] : []),
  ]
}

export const install: Handler = async (call) => {
  const [kind, ports] = [choiceOption(call, 'kind', schedulerKinds), await call.ports()]
  const timers = await ports.timers()
  // A proxy's address may hold a password.
  const masked = (plan: TimerPlan): TimerPlan => ({
    ...plan,
    files: plan.files.map(({ path, text }) => ({ path, text: ports.mask(text) })),
  })
  if (call.options.print) {
    const plan = masked(await timers.plan(kind))
    const text = plan.files.map(({ path, text }) => `==> ${path} <==\n${text.trimEnd()}`).join('\n\n')
    return { json: { ok: true, installed: false, ...plan }, text: printable(text) }
  }
  requirePerson('arm a timer')
  const known = await registeredMinds(ports)
  const root = await rootToRegister(call, known.size)
  if (root) await registerMind(ports, root, pathOption(call, 'config') ?? known.get(root) ?? null)
  const plan = masked(await timers.install(kind))
  const minds = [...(await registeredMinds(ports)).keys()]
  return { json: { ok: true, installed: true, ...plan, minds }, text: printable(installView(plan, minds).join('\n')) }
}

export const check: Handler = async (call) => {
  const report = await checkTimer(await call.ports())
  const { kind, active, lastPass, problems, ok } = report
  const lines = [
    ...(active ? [`${kind} runs \`shiftledger dispatch\` every minute.`] : []),
    lastPass ? `The last pass was at ${shortTime(lastPass.at)}.` : 'There has been no pass yet.',
    ...problems,
  ]
  return { json: report, text: printable(lines.join('\n')), exitCode: ok ? 0 : 1 }
}

export const uninstall: Handler = async (call) => {
  requirePerson('remove the timer')
  const removed = await (await (await call.ports()).timers()).uninstall(choiceOption(call, 'kind', schedulerKinds))
  const lines = [
    'Nothing more starts by itself. Workers and runs that have started go on. Removed',
    ...removed.map((path) => `  ${path}`),
  ]
  return {
    json: { ok: true, removed },
    text: printable(removed.length > 0 ? lines.join('\n') : 'No timer is installed.'),
  }
}

export const forget: Handler = async (call) => {
  requirePerson('take a Mind from the timer')
  const [ports, named] = [await call.ports(), resolve(call.args[0] ?? '')]
  const mind = await realpath(named).catch(() => named)
  if (await forgetMind(ports, mind))
    return { json: { ok: true, mind }, text: printable(`The timer now passes ${mind} over.`) }
  const known = [...(await registeredMinds(ports)).keys()]
  throw new Failure(
    'not-registered',
    `${mind} is not registered. ${known.length > 0 ? `Name ${alternatives(known)}.` : 'No Mind is.'}`,
  )
}
