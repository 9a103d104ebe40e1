// npm run test:real -- [--newest] [--install-only] [VITEST'S ARGUMENTS]
import { dirname } from 'node:path'
import { execa } from 'execa'
import { installPrograms } from './install.js'

const own = ['--newest', '--install-only']
const args = process.argv.slice(2)

function refuse(message) {
  console.error(message)
  process.exit(1)
}

if (process.platform !== 'linux') refuse('These tests run in a network namespace of their own, which only Linux has.')
const folder = await installPrograms({ newest: args.includes('--newest') }).catch(({ message }) => refuse(message))

if (!args.includes('--install-only')) {
  const asUser = process.getuid() === 0 ? [] : ['--map-current-user', '--keep-caps']
  const vitest = ['node_modules/.bin/vitest', 'run', '--config', 'test/real/vitest.config.ts']
  const { exitCode } = await execa(
    'unshare',
    [
      ...['--net', ...asUser, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'],
      ...[...vitest, ...args.filter((arg) => !own.includes(arg))],
    ],
    {
      stdio: 'inherit',
      reject: false,
      // No key, proxy or setting of this machine's reaches a real program.
      extendEnv: false,
      env: {
        PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin:/sbin`,
        CI: process.env.CI,
        NO_COLOR: process.stdout.isTTY ? undefined : '1',
        REAL_PROGRAMS: folder,
      },
    },
  )
  process.exitCode = exitCode ?? 1
}
