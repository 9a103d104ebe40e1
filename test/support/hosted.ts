// Runs a program inside the test's process, where it sees a `process` of its own: its pid, environment, streams and signals.
import { AsyncLocalStorage } from 'node:async_hooks'
import { spawn } from 'node:child_process'
import { EventEmitter, once } from 'node:events'
import { Readable } from 'node:stream'

const current = new AsyncLocalStorage()
let running = 0

for (const name of ['pid', 'env', 'exit', 'stdin', 'stdout', 'stderr']) {
  const { get, value } = Object.getOwnPropertyDescriptor(process, name)
  let own = get ?? (() => value)
  Object.defineProperty(process, name, {
    get: () => current.getStore()?.[name] ?? own.call(process),
    set: (next) => (own = () => next),
  })
}
for (const name of ['on', 'off', 'removeListener', 'listeners']) {
  const own = process[name]
  process[name] = (event, ...rest) =>
    own.call((/^SIG/.test(String(event)) && current.getStore()?.signals) || process, event, ...rest)
}

/** Lends the program a pid, so that others can tell whether it still runs. It prints a line for each SIGTERM. */
const pidHolder = `trap 'echo; again=1' TERM; again=1; echo >&2; while [ "$again" ]; do again=; read -r _; done`

/** Resolves to the exit status that `main` returns. */
export async function host(main, { env, input = '', stdout, stderr }) {
  const holder = spawn('/bin/sh', ['-c', pidHolder])
  const gone = once(holder, 'exit')
  const signals = new EventEmitter()
  holder.stdout.on('data', () => signals.emit('SIGTERM'))
  await once(holder.stderr, 'data')
  running++
  try {
    return await new Promise((exit, fail) => {
      const stdin = Readable.from([Buffer.from(input)], { objectMode: false })
      const defined = Object.fromEntries(Object.entries(env).filter(([, value]) => value !== undefined))
      const own = { pid: holder.pid, env: defined, exit, stdin, stdout, stderr, signals }
      gone.then(() => fail(new Error('Only a real process can be killed: give the workshop `realProcesses: true`.')))
      current.run(own, main).then(exit, fail)
    })
  } finally {
    holder.kill('SIGKILL')
    await gone
    // While it is enabled, every promise is slower.
    if (--running === 0) current.disable()
  }
}
