import { type CheckGroup, check, unless, warning } from './check.js'

const risk =
  'It is off, so agents and the code that they write run as you: they can read ~/.ssh, use your forge login, ' +
  'plant a git hook and write anywhere. Add `sandbox: on` to shiftledger.yaml.'

export const checkSandbox: CheckGroup = async ({ ports, config }) => [
  await check('sandbox', async () => {
    const obstacle = await ports.processes.diagnoseSandbox()
    if (config.sandbox) return unless(obstacle, 'it starts')
    return warning(obstacle ? `${risk}\n${obstacle}` : risk)
  }),
]
