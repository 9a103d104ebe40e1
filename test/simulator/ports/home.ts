import { limits } from '../../../src/limits.js'

export const homePath = '/home'
const fileNames = ['prompt', 'outbox', 'done', 'stdout', 'stderr', 'supervisorLog']

/** What a session's folder holds. Its outbox is kept as lines, of which the last may be `unfinished`. */
export function folderAt({ folders }, path) {
  if (!folders.has(path)) folders.set(path, { outbox: [], stdout: [], done: false })
  return folders.get(path)
}

export function writeOutbox({ outbox }, text, unfinished = false) {
  const offset = outbox.at(-1)?.end ?? 0
  const end = offset + Buffer.byteLength(text) + (unfinished ? 0 : 1)
  outbox.push({ offset, end, text, tooLong: text.length > limits.outboxLineBytes, unfinished })
}

export function placeStop(sim, { stops }, slot = '') {
  if (!stops.has(slot)) stops.set(slot, sim.kernel.calls)
}

function sessionFolder(proc, path) {
  const held = folderAt(proc.machine, path)
  const linesFrom = (offset, final) =>
    held.outbox.filter((line) => line.offset >= offset && (final || !line.unfinished))
  return {
    path,
    files: Object.fromEntries(fileNames.map((name) => [name, `${path}/${name}`])),
    create: (job, prompt) => proc.risky('home.create', () => void Object.assign(held, { job, prompt })),
    job: () => proc.call('home.job', () => held.job),
    outbox: (offset, final) => proc.call('home.outbox', () => linesFrom(offset, final).slice(0, 4)),
    hasDoneFile: () => proc.call('home.hasDoneFile', () => held.done),
    activity: () => proc.call('home.activity', () => held.outbox.length + held.stdout.length),
    follow(onLine) {
      let next = 0
      return () =>
        proc.call('home.follow', () => {
          while (next < held.stdout.length) onLine(held.stdout[next++])
        })
    },
    boundOutput: () => async () => undefined,
    isDiskFull: async () => false,
    tail: () => proc.call('home.tail', () => held.stdout.join('\n')),
    keepFigure: () => proc.call('home.keepFigure', () => undefined),
    figure: () => proc.call('home.figure', () => undefined),
    leaveExit: (exit) => proc.risky('home.leaveExit', () => void Object.assign(held, { exit })),
    handedOver: async () => [],
    blocked: async () => undefined,
    leftExit: () => proc.call('home.leftExit', () => held.exit),
  }
}

export function simulatedHome(sim, proc) {
  const { stops, home } = proc.machine
  const stopFile = (slot) => (stops.has('') ? 'home-file' : stops.has(slot) ? 'shift-file' : undefined)
  return {
    path: home,
    stopFile: (slot) => proc.call('home.stopFile', () => stopFile(slot)),
    placeStop: (slot) => proc.call('home.placeStop', () => placeStop(sim, proc.machine, slot)),
    removeStop: (slot = '') => proc.call('home.removeStop', () => void stops.delete(slot)),
    session: (...segments) => sessionFolder(proc, [home, ...segments].join('/')),
    emptyFolders: async () => [],
    removeFolders: async () => undefined,
    write: () => proc.risky('home.write', () => undefined),
    appendText: () => proc.risky('home.appendText', () => undefined),
  }
}
