/** Git, ssh, gh and npm give a lost network no exit status of its own, so their words are all there is to go by. */
const lostNetwork =
  /could not resolve (host|proxy)|network is (unreachable|down)|no route to host|(connection|operation) timed out|error connecting to|\bEAI_AGAIN\b|\bENOTFOUND\b/i
const serverError = /\b(URL returned error:|HTTP) 50[0234]\b/

/** Whether a failure passes by itself, as when a laptop wakes before its network does. */
export function isOutage(reason: string): boolean {
  return lostNetwork.test(reason) || serverError.test(reason)
}
