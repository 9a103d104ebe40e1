// Where the reader is lives in the fragment, so that Back and reload work and the service has one page to send.
import { useEffect, useState } from 'preact/hooks'
import { takeTokenFromAddress } from './data/token.js'

/** Browsers limit how often an address may be replaced, and a slider would pass that. */
const writeAfterMs = 200

export function hrefOf(...segments: string[]): string {
  return `#/${segments.map(encodeURIComponent).join('/')}`
}

function read(): { segments: string[]; params: URLSearchParams } {
  takeTokenFromAddress()
  const [path = '', query] = location.hash.split('?')
  const params = new URLSearchParams(query)
  try {
    return { segments: path.split('/').slice(1).filter(Boolean).map(decodeURIComponent), params }
  } catch {
    return { segments: [path], params }
  }
}

let address = read()
let pendingWrite: ReturnType<typeof setTimeout> | undefined
let redraw = (): void => undefined

function reread(): void {
  clearTimeout(pendingWrite)
  pendingWrite = undefined
  address = read()
  redraw()
}

function write(): void {
  if (pendingWrite === undefined) return
  const query = String(address.params)
  redirect(hrefOf(...address.segments) + (query && `?${query}`))
}

/** Goes there without leaving a step for Back. */
export function redirect(href: string): void {
  history.replaceState(null, '', href)
  reread()
}

export function param(name: string): string {
  return address.params.get(name) ?? ''
}

/** An empty value leaves the name out of the address. */
export function setParam(name: string, value: string): void {
  if (value) address.params.set(name, value)
  else address.params.delete(name)
  clearTimeout(pendingWrite)
  pendingWrite = setTimeout(write, writeAfterMs)
  redraw()
}

/** For the root of the page, which is drawn again whenever the address or a parameter changes. */
export function useAddress(): string[] {
  const [, setDrawn] = useState({})
  redraw = () => setDrawn({})
  useEffect(() => {
    addEventListener('hashchange', () => {
      reread()
      scrollTo(0, 0)
      document.querySelector('main')?.focus({ preventScroll: true })
    })
    // Before a link is followed, so that Back finds what was left.
    addEventListener('click', write, { capture: true })
  }, [])
  return address.segments
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · shiftledger`
  }, [title])
}
