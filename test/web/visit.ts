// A browser on the real `serve`, which notes whatever a page should never do.
import { expect } from 'vitest'

/** Opens the link. The list that it returns gets each script error, alert, breach of policy and outside request. */
export async function visit(page, { link, url }) {
  const stirred = []
  const isOwn = (address) => address.startsWith('data:') || new URL(address).origin === new URL(url).origin
  page.on('request', (request) => isOwn(request.url()) || stirred.push(request.url()))
  page.on('pageerror', (error) => stirred.push(error.stack))
  page.on('dialog', (dialog) => stirred.push(dialog.message()) && dialog.dismiss())
  await page.exposeFunction('stir', (what) => stirred.push(what))
  await page.addInitScript(
    `addEventListener('securitypolicyviolation', (it) => stir(it.violatedDirective + ' ' + it.blockedURI))`,
  )
  await page.goto(link)
  return stirred
}

export const region = (page, name) => page.getByRole('region', { name, exact: true })
export const button = (scope, name) => scope.getByRole('button', { name, exact: true })
export const goTo = (page, name) => page.locator('.tabs').getByRole('link', { name }).click()
export const shows = (locator, text) => expect.poll(() => locator.innerText()).toMatch(text)

export async function expectToFit(page) {
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width)
  // A panel clips what it holds, so the page's own width would not show a control that is out of reach.
  const outside = await page
    .locator('main :is(a, button, input, p, dd):visible')
    .evaluateAll((all) => all.filter((it) => it.getBoundingClientRect().right > innerWidth).map((it) => it.outerHTML))
  expect(outside).toEqual([])
}

/** Presses a button, fills in what its dialog asks for, and confirms. */
export async function act(page, name, text?) {
  await button(page, name).click()
  const dialog = page.getByRole('dialog')
  if (text !== undefined) await dialog.locator('textarea, input').fill(text)
  await dialog.locator('[type=submit]').click()
  await dialog.waitFor({ state: 'detached' })
}

export async function openItem(page, title) {
  await goTo(page, 'Review')
  await page.getByRole('navigation', { name: 'Queue' }).getByRole('link', { name: title }).click()
}
