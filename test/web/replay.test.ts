import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { serve } from '../server/client.js'
import { ledgerOf } from '../server/ledger-file.js'
import { desktop, phone, withBrowser } from '../support/browser.js'
import { writeFiles } from '../support/git.js'
import { event, finished, landed, mergeable, opened, reaped, reserved, said, working } from '../support/story.js'
import { workshop } from '../support/workshop.js'
import { night } from './night.js'
import { button, expectToFit, goTo, openItem, region, shows, visit } from './visit.js'

const slider = (page) => page.getByRole('slider', { name: 'Replay to event' })
const nodes = (page) => page.locator('*').count()

async function statesOn(page) {
  const names = await page.locator('.lane .name:has(.badge)').allInnerTexts()
  return Object.fromEntries(names.map((text) => text.split('\n')))
}

withBrowser('the page on a ledger file', (newPage) => {
  test('the scrubber agrees with `replay --until`, by pointer and by keyboard', async () => {
    const [shop, ledger, page] = [workshop(), ledgerOf(night), await newPage(desktop)]
    const stirred = await visit(page, await serve(shop, ledger))
    const expectAt = async (seq) => {
      const { tasks, caps } = await shop.json('replay', ledger, '--until', String(seq))
      await shows(region(page, 'Replay'), `${seq} of ${night.length}`)
      expect(await statesOn(page)).toEqual(Object.fromEntries(tasks.map(({ id, standing }) => [id, standing])))
      for (const cap of ['workers', 'sessions', 'merges'])
        await shows(page.locator('.cap', { hasText: cap }), `${caps[cap].used} of ${caps[cap].limit}`)
    }
    await expectAt(night.length)
    await slider(page).fill('60')
    await goTo(page, 'Events')
    await page.getByLabel('Filter events').fill('58')
    await shows(region(page, 'Ledger').locator('.seq').first(), '58')
    await page.getByLabel('Filter events').fill('merge')
    await goTo(page, 'Now')
    await page.reload()
    await expectAt(60)
    await page.goBack()
    expect(await page.getByLabel('Filter events').inputValue()).toBe('merge')
    for (const row of await page.locator('.events li').allInnerTexts()) expect(row).toMatch(/merge/i)
    await goTo(page, 'Now')

    const landing = night.findIndex(({ type }) => type === 'merge.landed') + 1
    await page.getByRole('button', { name: /^merged at/ }).click()
    await expectAt(landing)
    expect((await statesOn(page)).fix_parser).toBe('merged')
    await slider(page).press('ArrowLeft')
    await expectAt(landing - 1)
    expect((await statesOn(page)).fix_parser).toBe('checking')
    await slider(page).press('End')
    await shows(region(page, 'Replay'), 'live')
    expect(stirred).toEqual([])
  })

  test('on a phone every view fits, in the reader’s colour scheme, and says why nothing can be done', async () => {
    const page = await newPage({ ...phone, colorScheme: 'dark', timezoneId: 'America/New_York' })
    const stirred = await visit(page, await serve(workshop(), ledgerOf(night)))
    await shows(page.getByRole('main'), 'This service is read-only, so actions are off.')
    expect(await button(page, 'Stop').isDisabled()).toBe(true)
    await shows(region(page, 'Worth knowing'), /crashed at .*04:25/)
    expect((await region(page, 'Running').getByRole('link').first().boundingBox()).y).toBeLessThan(600)
    await openItem(page, 'Accept a trailing comma')
    await shows(page.getByRole('main'), 'A list may end in a comma')
    await expectToFit(page)
    await goTo(page, 'Latest')
    const views = { Events: 'lease.granted', Audit: 'Anchors', Now: 'Timeline' }
    for (const [view, text] of Object.entries(views)) {
      await goTo(page, view)
      await shows(page.getByRole('main'), text)
      await expectToFit(page)
    }
    await region(page, 'Timeline').getByRole('link', { name: 'speed_up_import' }).click()
    await shows(region(page, 'What happened, and why'), 'after a crash')
    await expectToFit(page)

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
    const dark = await background()
    await page.emulateMedia({ colorScheme: 'light' })
    expect(await background()).not.toBe(dark)
    expect(stirred).toEqual([])
  })

  test('a task has the buttons that `review` would offer, and the caps have the names of `status`', async () => {
    const ledger = ledgerOf(
      opened({ tasks: ['back', 'empty'] }),
      [...mergeable('back'), event('task.retried', { task: 'back', text: null })],
      [...finished('empty', { witness: null }), event('work.sealed', { task: 'empty', heads: [], changes: [] })],
    )
    const page = await newPage(desktop)
    await visit(page, await serve(workshop(), ledger))
    await shows(region(page, 'Caps'), 'Unattended merges')
    for (const [task, offers] of Object.entries({ back: [], empty: ['Send back', 'Keep'] })) {
      await goTo(page, 'Now')
      await region(page, 'Timeline').getByRole('link', { name: task }).click()
      const card = page.getByRole('article', { name: task })
      await card.waitFor()
      expect(await card.locator('footer').getByRole('button').allInnerTexts()).toEqual(offers)
    }
  })

  test('after a long night, the one unattended merge is listed with all that needs the person', async () => {
    const asking = Array.from({ length: 14 }, (_, index) => `task_${index}`)
    const question = { kind: 'question', text: 'Which?' }
    const ledger = ledgerOf(
      opened({ tasks: ['taken', ...asking] }),
      [...mergeable('taken'), ...reserved('taken'), ...landed('taken')],
      ...asking.map((id) => [...working(id), ...said(id, `${id}1`, question), ...reaped(id, `${id}1`, 'parked')]),
    )
    const page = await newPage(desktop)
    await visit(page, await serve(workshop(), ledger))
    await shows(region(page, 'Needs you'), 'Merged unattended')
    await goTo(page, 'Review')
    await shows(region(page, 'Worth a look'), 'Merged unattended')
    expect(await region(page, 'Needs you').getByRole('link').count()).toBe(14)
  })

  test('the newest ledger was edited: neither it nor an older one is drawn, and the audit says where', async () => {
    const [shop, sound, page] = [workshop(), readFileSync(ledgerOf(night), 'utf8'), await newPage(desktop)]
    const edited = sound.replace('41 passed', '42 passed')
    writeFiles(shop.mind, { 'batches/ledgers/night-1.jsonl': sound, 'batches/ledgers/night-2.jsonl': edited })
    await visit(page, await serve(shop, '--read-only'))
    await shows(page.getByRole('alert'), new RegExp(`\\b${sound.split('41 passed')[0].split('\n').length}\\b`))
    await shows(region(page, 'Verdict'), 'This ledger does not pass.')
    await shows(region(page, 'Verdict'), 'chain')
    expect(await region(page, 'Timeline').count()).toBe(0)
  })

  test('at 100,000 events the document stays small, and any of them can be found and replayed to', async () => {
    const start = [...opened({ tasks: ['a'] }), ...working('a')]
    const rest = Array.from({ length: 100_000 - start.length }, (_, index) => {
      const seq = start.length + index + 1
      return seq % 2 === 0
        ? event('note.added', { text: `entry-${seq}.` })
        : event('worker.metered', { task: 'a', lease: 'a1', tokens: seq, cacheReadTokens: null, costUsd: null })
    })
    const page = await newPage(desktop)
    const stirred = await visit(page, await serve(workshop(), ledgerOf(start, rest)))
    await slider(page).fill('61001')
    await shows(page.locator('.cap', { hasText: 'Tokens' }), '61K')
    expect(await nodes(page)).toBeLessThan(1000)

    await button(page, 'Latest').click()
    await goTo(page, 'Events')
    await page.getByLabel('Ticks and meters').check()
    const ledger = region(page, 'Ledger')
    await shows(ledger, 'entry-100000.')
    await page.locator('.events').evaluate((list) => list.scrollTo(0, list.scrollHeight))
    await shows(ledger, 'shift.opened')
    expect(await nodes(page)).toBeLessThan(1000)

    await page.getByLabel('Filter events').fill('NOTE entry-77778.')
    await shows(ledger, '1 of 100,000 events')
    await ledger.getByRole('listitem').getByRole('button').click()
    expect(JSON.parse(await region(page, 'As recorded').innerText())).toMatchObject({ seq: 77_778 })
    expect(stirred).toEqual([])
  })
})
