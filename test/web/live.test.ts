import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serve } from '../server/client.js'
import { desktop, phone, withBrowser } from '../support/browser.js'
import { writeFiles } from '../support/git.js'
import { scripts, workshop } from '../support/workshop.js'
import { act, button, expectToFit, goTo, openItem, region, shows, visit } from './visit.js'

const markup = `<img src=/x onerror=alert(1)><script>alert(2)</script>${'W'.repeat(90)}`
const say = (line) => `echo '${JSON.stringify(line)}' >> "$SHIFTLEDGER_OUTBOX"`
const figure = '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"><script>alert(3)</script></svg>'
const manifest = (title) =>
  `---\ntitle: ${title}\nschedule: { cron: "30 7 1 1 *" }\n---\n\n## Prompt\n\nList the outdated packages.\n`

async function search(page, query) {
  await page.getByLabel('Search the record').fill(query)
  await button(page, 'Search').click()
}

withBrowser('the page on a running service', (newPage) => {
  test('a running worker is watched, stopped and resumed by keyboard, and the page outlasts a restart', async () => {
    const worker = [
      `echo 'Error: printed ${markup}'`,
      'for n in $(seq 90); do echo "    at step (/srv/a/long/way/down/into/the/package/src/file.js:$n:1)"; done',
      say({ kind: 'note', text: `noted ${markup}` }),
      `${scripts.wait.replace('$SHIFTLEDGER_TASK', 'more')}; echo 'and then more'`,
      scripts.wait,
      scripts.done,
    ]
    const shop = workshop({ worker: worker.join('\n'), env: { SHIFTLEDGER_TOKEN: 'a-token-{100%}-kept' } })
    const [service, page] = await Promise.all([serve(shop), newPage(desktop)])
    await shop.until('worker.reported')
    const stirred = await visit(page, service)
    await shows(region(page, 'Running'), `noted ${markup}`)
    await shows(region(page, 'Running'), `printed ${markup}`)
    expect(page.url()).not.toContain(service.token)
    await region(page, 'Running').getByRole('link').click()
    await region(page, 'Sessions').getByText(/^Work/).click()
    await shows(region(page, 'Its last words'), 'Error: printed')
    shop.open('more')
    await shows(region(page, 'Its last words'), 'and then more')
    await goTo(page, 'Now')

    await page.getByRole('slider').press('Home')
    await shows(region(page, 'Replay'), 'replay: actions are off')
    expect(await button(page, 'Stop').isDisabled()).toBe(true)
    await page.getByRole('slider').press('End')

    const focused = page.locator(':focus')
    await page.getByRole('link', { name: 'Recall' }).press('Tab')
    expect(await focused.innerText()).toBe('Stop')
    expect(await focused.evaluate((it) => getComputedStyle(it).outlineStyle)).toBe('solid')
    await page.keyboard.press('Enter')
    await page.getByRole('dialog', { name: 'Stop night?' }).waitFor()
    await page.keyboard.press('Escape')
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    expect(shop.events('shift.stopped')).toEqual([])
    await page.keyboard.press('Enter')
    await button(page.getByRole('dialog'), 'Stop').press('Enter')
    expect(await shop.until('shift.stopped')).toMatchObject([{ kill: false }])
    // The event can come before the reply that closes the dialog, and until then the page takes no keys.
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    await button(page, 'Resume').waitFor()
    const stopPlace = await button(page, 'Stop').boundingBox()
    await button(page, 'Resume').press('Enter')
    await button(page, 'Resume').waitFor({ state: 'detached' })
    expect([shop.events('shift.resumed').length, await button(page, 'Stop').boundingBox()]).toEqual([1, stopPlace])

    service.child.kill('SIGTERM')
    await service.ended
    await shows(page.getByRole('main'), 'Offline')
    expect(await button(page, 'Stop').isDisabled()).toBe(true)
    shop.open('a')
    await shop.until('worker.exited')
    await serve(shop, '--port', new URL(service.url).port)
    await shop.until('shift.closed')
    await expect
      .poll(
        async () => (await page.locator('.position').innerText()).split(' of ').map(Number)[1] - shop.events().length,
      )
      .toBe(0)
    await shows(region(page, 'Needs you'), 'It changed nothing')
    expect(await page.getByRole('main').innerText()).not.toContain('Offline')
    expect(stirred).toEqual([])
  })

  test('a morning’s review on a phone: a worker’s markup stays text, recall finds it, and each choice is recorded', async () => {
    const finish = [
      `echo 'looked around'; echo '${figure}' > plot.svg; echo '${markup}' > a.txt`,
      say({ kind: 'proof', claim: `Quoted the Windows paths ${markup}`, figure: 'plot.svg', output: markup }),
      say({ kind: 'draft', title: 'Good idea', text: markup }),
      say({ kind: 'draft', title: 'Poor idea' }),
      say({ kind: 'push', class: 'security', text: markup }),
      scripts.done,
    ]
    const shop = workshop({
      tasks: { a: { Witness: '`test -f a.txt`', Consequence: 'judge' }, b: {} },
      worker: `if [ "$SHIFTLEDGER_TASK" = b ]; then ${say({ kind: 'question', text: markup })}; exit; fi\n${finish.join('\n')}`,
      config: { notify: [{ command: ['true'] }] },
    })
    const [service, page] = await Promise.all([serve(shop), newPage(phone)])
    await shop.until('shift.closed')
    const stirred = await visit(page, service)
    await shows(region(page, 'Worth a look'), 'How long did this review take?')
    await expectToFit(page)

    await goTo(page, 'Recall')
    await search(page, 'zebra/100%')
    await shows(region(page, 'Found'), 'Nothing on record matches “zebra/100%”')
    await search(page, 'windows path')
    await shows(region(page, 'Found'), '<img src=/x onerror=alert(1)>')
    await expectToFit(page)
    await region(page, 'Found').getByRole('link', { name: 'Task a' }).click()
    await region(page, 'Sessions').getByText(/^Work/).click()
    await shows(region(page, 'Its last words'), 'looked around')

    await openItem(page, 'Task a')
    const card = page.getByRole('article', { name: 'a', exact: true })
    await shows(card, markup)
    await expect.poll(() => card.getByRole('img').evaluate((image) => image.naturalWidth)).toBe(900)
    await button(page, 'Enlarge plot.svg').click()
    expect((await page.getByRole('dialog').getByRole('img').boundingBox()).width).toBeGreaterThanOrEqual(900)
    await button(page, 'Close').click()
    await shows(region(page, 'a.txt'), markup)
    await expectToFit(page)
    expect(await page.locator('main :is(script, img)').count()).toBe(1)

    await act(page, 'Merge: a')
    expect(shop.data('merge.landed')).toMatchObject([{ task: 'a', by: 'person' }])
    expect(existsSync(join(shop.app, 'a.txt'))).toBe(true)
    await act(page, 'Revert: a')
    expect(shop.data('merge.reverted')).toMatchObject([{ task: 'a' }])
    await act(page, 'Send back: a', 'Keep it smaller')
    expect(shop.data('task.retried')).toEqual([{ task: 'a', text: 'Keep it smaller' }])
    await openItem(page, 'Task b')
    await button(page, 'Answer: b').click()
    await page.getByLabel('Your answer').fill('  ')
    await button(page, 'Answer').click()
    expect(await page.locator('textarea:invalid').count()).toBe(1)
    await button(page, 'Cancel').click()
    await act(page, 'Answer: b', 'Yes')
    expect(shop.data('task.answered')).toEqual([{ task: 'b', text: 'Yes' }])
    await openItem(page, 'Poor idea')
    await act(page, 'Reject: Poor idea')
    await button(page, 'Approve: Good idea').click()
    expect(await shop.until('draft.decided', 2)).toEqual([
      { draft: 'poor_idea', approved: false },
      { draft: 'good_idea', approved: true },
    ])
    await openItem(page, 'Was it worth being woken for?')
    await page.getByRole('button', { name: /^Needed/ }).click()
    expect(await shop.until('push.judged')).toMatchObject([{ needed: true }])
    await openItem(page, 'How long did this review take?')
    await act(page, 'Record: review minutes', '4')
    expect(shop.data('review.recorded')).toEqual([{ minutes: 4 }])

    await goTo(page, 'Shifts')
    await shows(region(page, 'On record'), '1 reverted')
    await expectToFit(page)
    expect(stirred).toEqual([])
  })

  test('with no shift yet: the page asks for its token, shows the automations, names an unknown shift, and sees a freeze', async () => {
    const shop = workshop({ worker: `echo 'Three are **outdated**. ${markup} ![a](/x) [b](javascript:alert(1))'` })
    writeFiles(shop.mind, { 'automations/deps.md': manifest('Dependencies'), 'automations/new.md': manifest('New') })
    await shop.cli('automation', 'approve', 'deps', '--yes')
    expect(await shop.cli('automation', 'run', 'deps')).toMatchObject({ code: 0 })
    const [service, page] = await Promise.all([serve(shop, '--read-only'), newPage(phone)])
    const stirred = await visit(page, { ...service, link: service.url })
    await shows(page.getByRole('main'), 'This page needs its token')
    await page.getByLabel('Token').fill('wrong')
    await button(page, 'Open').click()
    await shows(page.getByRole('main'), 'That token was refused')
    await page.getByLabel('Token').fill(service.link)
    await button(page, 'Open').click()
    await shows(page.getByRole('main'), 'No shift has run yet')

    await goTo(page, 'Automations')
    await shows(page.getByRole('listitem').filter({ hasText: 'New' }), 'shiftledger automation approve new')
    await shows(page.getByRole('listitem').filter({ hasText: 'Dependencies' }), 'nothing will run')
    await expectToFit(page)
    await page.getByRole('link', { name: 'Dependencies' }).click()
    await shows(region(page, 'Manifest'), 'List the outdated packages.')
    await region(page, 'Runs').getByText('ok', { exact: true }).click()
    await shows(region(page, 'Output document'), markup)
    expect(await region(page, 'Output document').locator('b, a, img').allInnerTexts()).toEqual(['outdated'])
    await page.getByText('Session').click()
    await shows(region(page, 'Its last words'), markup)
    await expectToFit(page)

    await page.goto(new URL('#/shifts/never', service.url).href)
    await shows(page.getByRole('alert'), 'There is no shift never')

    await goTo(page, 'Shifts')
    service.child.kill('SIGSTOP')
    await shows(page.getByRole('main'), 'The service does not answer')
    expect(stirred).toEqual([])
  })

  test('a worker that exits under a STOP leaves the running', async () => {
    const shop = workshop({ worker: `${scripts.wait}\n${scripts.done}` })
    const [service, page] = await Promise.all([serve(shop), newPage(desktop)])
    await shop.until('worker.spawned')
    await shop.cli('stop', 'night')
    await visit(page, service)
    await shows(region(page, 'Running'), 'work')

    shop.open('a')

    await shows(region(page, 'Running'), 'No worker is running')
    expect(await page.locator('.track .span.open').count()).toBe(0)
    expect(shop.events('lease.reaped')).toEqual([])
  })
})
