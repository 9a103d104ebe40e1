import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { readFile, realpath, rm, stat, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { exitSchema } from '../../events/session.js'
import { hasCode } from '../../failure.js'
import { limits } from '../../limits.js'
import { readJson } from '../files.js'
import type { SessionFolder } from '../ports/home.js'
import { removeAll } from '../sandbox/folders.js'
import { cutMiddle, keepBounded } from './bounded-output.js'
import { makeFolder } from './folders.js'
import { readRange, withRegularFile } from './regular-file.js'
import { sessionFiles } from './session-files.js'
import { type Follower, lastChars, openFollower, readOutbox, tailOfBoth } from './session-output.js'

const imageName = /\.(png|jpe?g|gif|webp|svg)$/i
/** Taken while there is room, and written over if the disk is full by the time of the exit. */
const roomForExit = ' '.repeat(2 * limits.outputChars)

function readFigure(path: string): Promise<Buffer | undefined> {
  const whole = withRegularFile(path, async (file, size) =>
    size <= limits.figureBytes ? readRange(file, 0, size) : undefined,
  )
  return whole.catch(() => undefined)
}

async function totalSize(paths: string[]): Promise<number> {
  const found = await Promise.all(paths.map((path) => stat(path).catch(() => undefined)))
  return found.reduce((total, stats) => total + (stats?.size ?? 0), 0)
}

/** By trying, since neither a quota nor root's reserve shows in the count of free blocks. */
async function isDiskFull(folder: string): Promise<boolean> {
  const probe = join(folder, 'room')
  const error = await writeFile(probe, roomForExit, { flag: 'wx' }).catch((error) => error)
  await rm(probe, { force: true })
  return hasCode(error, 'ENOSPC', 'EDQUOT')
}

export function sessionFolder(home: string, path: string): SessionFolder {
  const files = sessionFiles(path)
  const outputs = [files.stdout, files.stderr, files.supervisorLog]
  const jobFile = join(path, 'job.json')
  const exitFile = join(path, 'exit.json')
  // A worker chose the figure's name, so no part of it goes into a path.
  const figureFile = (figure: string): string => join(path, `figure-${hash('sha256', figure).slice(0, 16)}`)
  let follower: Follower | undefined

  return {
    path,
    files,
    async create(job, prompt) {
      await makeFolder(home, path)
      await Promise.all([
        writeFile(files.prompt, prompt),
        writeFile(files.outbox, '', { flag: 'a' }),
        writeFile(jobFile, JSON.stringify(job)),
        writeFile(exitFile, roomForExit),
      ])
    },
    job: async () => JSON.parse(await readFile(jobFile, 'utf8')),
    outbox: (offset, final) => readOutbox(files.outbox, offset, final),
    hasDoneFile: async () => existsSync(files.done),
    handedOver: (name) => readOutbox(join(files.handover, name), 0, true),
    blocked: async () => readJson(files.blocked),
    activity: () => totalSize([files.stdout, files.stderr, files.outbox]),
    follow(onLine) {
      follower = openFollower(files.stdout, onLine)
      return follower.readOn
    },
    boundOutput: (suspend) =>
      keepBounded(
        [
          { path: files.stdout, shorten: () => follower?.shorten() ?? cutMiddle(files.stdout) },
          { path: files.stderr, shorten: () => cutMiddle(files.stderr) },
        ],
        suspend,
      ),
    isDiskFull: () => isDiskFull(path),
    tail: (chars, only) => (only ? lastChars(files[only], chars) : tailOfBoth(files.stdout, files.stderr, chars)),
    outputBytes: () => totalSize(outputs),
    async removeOutput() {
      await Promise.all(outputs.map((file) => rm(file, { force: true })))
      // A confined agent's state holds the same conversation. A worker's is behind a link.
      await removeAll(await realpath(files.agentState).catch(() => files.agentState))
    },
    async keepFigure(figure, cwd) {
      // A link may lead to what the sandbox hides.
      const file = await realpath(resolve(cwd, figure)).catch(() => '')
      const bytes = imageName.test(figure) && imageName.test(file) ? await readFigure(file) : undefined
      if (bytes !== undefined) await writeFileAtomic(figureFile(figure), bytes)
    },
    figure: (figure) => readFigure(figureFile(figure)),
    leaveExit: (exit) =>
      writeFileAtomic(exitFile, JSON.stringify(exit)).catch(() =>
        writeFile(exitFile, JSON.stringify(exit), { flag: 'r+' }),
      ),
    leftExit: () =>
      withRegularFile(exitFile, async (file) => exitSchema.parse(JSON.parse(await file.readFile('utf8')))).catch(
        () => undefined,
      ),
  }
}
