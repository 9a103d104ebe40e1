import { Failure } from '../../failure.js'
import { shellWord } from '../../text/shell.js'
import { run } from '../run.js'
import { demand, type Scheduler } from './scheduler.js'

/** A crontab that cannot be read is not an empty one: writing it back would wipe the person's own jobs. */
async function crontab(): Promise<string[]> {
  const { stdout, error } = await run(['crontab', '-l'], { env: { LC_ALL: 'C' } })
  if (error === undefined) return stdout === '' ? [] : stdout.replace(/\n$/, '').split('\n')
  if (/no crontab|can't open '.*No such file/i.test(error)) return []
  throw new Failure('timer', `\`crontab -l\` failed: ${error}\nInstall cron, or choose another scheduler with --kind.`)
}

export function cron(name: string, script: string): Scheduler {
  if (script.includes('\\')) {
    throw new Failure('timer', `Crons differ on a backslash, and ${script} has one. Move the home with --home.`)
  }
  const mark = ` # ${name}`
  // Cron ends the command at a bare `%`. Outside the quotes, its backslash is harmless to a cron that leaves it in.
  const line = `* * * * * /bin/sh ${script.split('%').map(shellWord).join('\\%')}${mark}`
  const own = async (): Promise<string | undefined> => (await crontab()).find((it) => it.endsWith(mark))
  async function replaceOwn(lines: string[]): Promise<void> {
    const others = (await crontab()).filter((it) => !it.endsWith(mark))
    await demand(['crontab', '-'], [...others, ...lines].map((it) => `${it}\n`).join(''))
  }
  return {
    files: [{ path: 'crontab', text: line }],
    read: own,
    arm: () => replaceOwn([line]),
    disarm: () => replaceOwn([]),
    isActive: async () => (await own())?.trimStart().startsWith('#') === false,
  }
}
