const key = 'shiftledger-token'

function tokenIn(link: string): string | null {
  return new URLSearchParams(/#(token=.*)/.exec(link)?.[1]).get('token')
}

/** Moves a token out of the address, where it would be bookmarked and shared, into this tab's storage. */
export function takeTokenFromAddress(): void {
  if (tokenIn(location.hash) === null) return
  keepToken(location.hash)
  history.replaceState(null, '', '#/')
}

/** Takes a token, or the whole link that holds it. */
export function keepToken(given: string): void {
  sessionStorage.setItem(key, tokenIn(given) ?? given)
}

export function token(): string {
  return sessionStorage.getItem(key) ?? ''
}
