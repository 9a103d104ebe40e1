const endingSignals = ['SIGINT', 'SIGTERM', 'SIGHUP']

/** Aborts on Ctrl-C, or when the process is told to end. A second Ctrl-C ends it at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController()
  for (const signal of endingSignals) {
    process.on(signal, () => (controller.signal.aborted ? process.exit(130) : controller.abort()))
  }
  return controller.signal
}

/** However often it is told to end, a supervisor first ends its agent and records that. */
export function termination(): AbortSignal {
  const controller = new AbortController()
  for (const signal of endingSignals) process.on(signal, () => controller.abort())
  return controller.signal
}
