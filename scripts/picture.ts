// Takes the README's picture: runs the demo, opens its page in Chromium, and starts to review the task that cheats.
import { once } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { execaNode } from 'execa'
import { chromium } from 'playwright-core'
import * as needs from '../test/support/needs.js'

if (!needs.chromium.path) throw new Error(`Chromium is missing. ${needs.chromium.mend}`)

const folder = await mkdtemp(join(tmpdir(), 'shiftledger-picture-'))
const demo = execaNode('bin/shiftledger.js', ['demo', join(folder, 'demo'), '--serve', '--port', '0', '--json'], {
  env: { DEMO_STEP_MS: '100' },
  nodeOptions: [],
  stderr: 'inherit',
  reject: false,
})
const browser = await chromium.launch({ executablePath: needs.chromium.path })
try {
  const [line] = await Promise.race([once(createInterface(demo.stdout), 'line'), demo.then(({ stdout }) => [stdout])])
  const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, deviceScaleFactor: 1.5 })
  page.setDefaultTimeout(300_000)
  await page.goto(JSON.parse(line).link)
  await page.getByText('closed', { exact: true }).waitFor()
  await page.reload()
  await page.getByRole('navigation', { name: 'Site' }).getByRole('link', { name: 'Review' }).click()
  await page.getByRole('navigation', { name: 'Queue' }).getByRole('link', { name: 'pays for shipping' }).click()
  await page.getByRole('region', { name: 'test/shipping.js' }).locator('.added').getByRole('button').click()
  await page.keyboard.type('The test was right. Put it back, and fix the boundary in src/shipping.js.')
  await page.getByText('clean', { exact: true }).waitFor()
  await page.mouse.move(0, 0)
  const height = await page.evaluate(() => document.documentElement.scrollHeight)
  await page.setViewportSize({ width: 1280, height })
  await page.screenshot({ path: 'docs/page.png', clip: { x: 0, y: 0, width: 1280, height: height - 72 } })
} finally {
  await browser.close()
  demo.kill()
  await demo
  await rm(folder, { recursive: true, force: true })
}
