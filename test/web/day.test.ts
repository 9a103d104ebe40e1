import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { serve } from '../server/client.js'
import { desktop, phone, withBrowser } from '../support/browser.js'
import { startLinear } from '../support/linear/server.js'
import { scripts, workshop } from '../support/workshop.js'
import { act, button, expectToFit, goTo, openItem, region, shows, visit } from './visit.js'

const judged = { Witness: '`true`', Consequence: 'judge' }
const card = (page, name) => page.getByRole('article', { name, exact: true })
const actionsOf = (page, name) => card(page, name).locator('footer').getByRole('button').allInnerTexts()
const places = (locator) => locator.evaluateAll((all) => all.map((it) => JSON.stringify(it.getBoundingClientRect())))

withBrowser('a day on the page', (newPage) => {
  test('on a phone: comment on a line, send it back, write a task, grant the night, and read what is new', async () => {
    const worker = `prompt=$(cat); echo "$prompt" > "$GATES/$SHIFTLEDGER_TASK.prompt"
      case "$SHIFTLEDGER_TASK $prompt" in
        "a "*"Name this"*) echo 'export const limit = 42' > "résumé 日本.js" ;;
        "a "*) echo 'export const x = 42' > "résumé 日本.js"; printf 'An example.\\r\\n' > README.md
           mkdir test; for n in $(seq 33); do seq 30 > "test/part_$n.txt"; done ;;
        *) echo new > "$SHIFTLEDGER_TASK.txt" ;;
      esac; ${scripts.done}`
    const shop = workshop({ tasks: { a: {} }, worker, repo: { check: ['true'] } })
    const prices = { input: 1, output: 1, cache_read: 1 }
    shop.setConfig({ agents: { worker: { command: [join(shop.root, 'worker.sh')], prices } } })
    const [service, page] = await Promise.all([serve(shop), newPage(phone)])
    await shop.until('shift.closed')
    const stirred = await visit(page, service)
    await shows(page.getByRole('heading', { level: 1 }), '1 decision for you')
    await openItem(page, 'Task a')
    await shows(region(page, 'Diff').locator('header'), '35 FILES\n+992 −1')
    await shows(region(page, 'README.md'), 'An example.CRLF')
    const file = region(page, 'résumé 日本.js')
    await page.getByRole('navigation', { name: 'Files' }).getByText('résumé 日本.js').click()
    expect(await file.locator('.hljs-keyword').allInnerTexts()).toEqual(['export', 'const'])
    await button(file, 'Comment on résumé 日本.js:1').click()
    await page.keyboard.type('Name this, just like j and k')
    await page.reload()
    await file.getByRole('textbox').scrollIntoViewIfNeeded()
    await button(page, 'Comment on test/part_1.txt:25').evaluate((line) => line.scrollIntoView())
    expect((await region(page, 'test/part_1.txt').getByRole('button').first().boundingBox()).y).toBe(0)
    await expectToFit(page)
    await button(page, 'Fold all').click()
    expect(await page.locator('.row').count()).toBe(0)
    await act(page, 'Send back: a', 'Nearly')
    const remark = 'Nearly\n\nrésumé 日本.js:1\n> export const x = 42\nName this, just like j and k'
    expect(shop.data('task.retried')).toEqual([{ task: 'a', text: remark }])

    await goTo(page, 'Tasks')
    await button(page, 'New task').click()
    await page.getByLabel('Title').fill('Greet by name')
    await page.getByLabel('What should the worker do?').fill('Say hello to the zebra.')
    await page.getByLabel('Witness').fill('test -f greet_by_name.txt')
    await page.getByLabel('Merge').selectOption('once proven')
    await button(page, 'Add for tonight').click()
    await shows(region(page, 'To do'), 'Greet by name')
    await expectToFit(page)
    await goTo(page, 'Recall')
    await page.getByLabel('Search the record').fill('zebra')
    await page.keyboard.press('Enter')
    await region(page, 'Found').getByRole('link', { name: 'Greet by name' }).click()
    await shows(region(page, 'The task'), 'Witness: `test -f greet_by_name.txt`')

    await goTo(page, 'Tasks')
    await page.getByRole('link', { name: 'Plan tonight 2' }).click()
    await button(page, 'Earlier: greet_by_name').click()
    await page.getByLabel('Until').fill('2099-01-01T07:00')
    await button(page, 'Preview the night').click()
    await shows(region(page, 'What may happen'), 'none without you')
    await page.getByLabel('Unattended merges').fill('1')
    await page.getByLabel('Cost, in dollars').fill('7.5')
    expect(await button(page, 'Grant the night').count()).toBe(0)
    await button(page, 'Preview the night').click()
    await shows(region(page, 'What may happen'), 'may merge unattended')
    await page.getByLabel('minutes reviewing night').fill('3')
    await expectToFit(page)
    await button(page, 'Grant the night').click()
    await shows(page.locator('.cap', { hasText: 'Cost' }), 'of $7.50')
    const slot = await page.getByRole('heading', { level: 1 }).innerText()
    expect(shop.data('review.recorded')).toEqual([{ minutes: 3 }])
    expect(shop.data('shift.opened', slot)[0].brief.tasks).toEqual([
      'draft/greet_by_name.md',
      expect.stringMatching(/\/a\.md$/),
    ])
    await shop.until('shift.closed', 1, slot)
    expect(readFileSync(join(shop.root, 'gates', 'a.prompt'), 'utf8')).toContain('Name this, just like j and k')

    await page.reload()
    await openItem(page, 'Task a')
    await shows(card(page, 'a'), remark)
    await shows(region(page, 'résumé 日本.js').locator('.untested.added'), 'limit')
    await shows(region(page, 'Diff').locator('header'), '1 FILE\n+1 −1')
    await button(page, 'Whole change').click()
    await shows(region(page, 'Diff').locator('header'), '35 FILES')
    await shows(card(page, 'a'), 'The evidence is stale')
    await act(page, 'Recheck: a')
    await expect.poll(() => actionsOf(page, 'a')).toEqual(['Drop', 'Skip', 'Send back', 'Merge'])

    await openItem(page, 'Greet by name')
    await button(page, 'Revert: greet_by_name').click()
    await shows(page.getByRole('dialog'), 'This revokes the merge rule')
    await page.goBack()
    await page.getByRole('dialog').waitFor({ state: 'detached' })
    await page.goForward()
    await act(page, 'Revert: greet_by_name', 'Too chatty')
    expect(shop.events(undefined, slot).some(({ data }) => Object.values(data).includes('Too chatty'))).toBe(true)
    await goTo(page, 'Review')
    await shows(page.getByRole('main'), 'Nothing merges unattended')
    await act(page, 'Reinstate: merge')
    expect((await shop.json('status', slot)).revoked).toEqual([])
    expect(stirred).toEqual([])
  })

  test('on a desktop: a stack merges, what then conflicts is not offered, and nothing moves under a finger', async () => {
    const linear = await startLinear()
    const shop = workshop({
      env: linear.env,
      tasks: { base: judged, top: { ...judged, 'Blocked-by': 'base' }, rival: judged },
      brief: { stack: 'yes' },
      worker: `[ "$SHIFTLEDGER_TASK" = top ] || echo "$SHIFTLEDGER_TASK" > README.md\n${scripts.change}`,
    })
    const [service, page] = await Promise.all([serve(shop), newPage(desktop)])
    await shop.until('shift.closed')
    const stirred = await visit(page, service)
    await region(card(page, 'base'), 'Diff').waitFor()
    const steady = page.locator('article footer button, .queue a')
    const before = await places(steady)
    await button(page, 'Skip: base').dblclick()
    await shows(card(page, 'base'), 'you skipped it')
    expect([await places(steady), shop.data('task.reviewed').length]).toEqual([before, 1])

    await page.keyboard.press('j')
    await shows(page.locator('.queue [aria-current]'), 'Task top')
    await act(page, 'Merge the stack: top')
    expect(shop.data('merge.landed').map(({ task }) => task)).toEqual(['base', 'top'])
    await act(page, 'Follow up: top', 'Document it')
    await shows(page.getByRole('heading', { level: 1 }), '1 decision for you')

    await page.getByRole('link', { name: 'Next ›' }).click()
    await shows(card(page, 'rival'), 'It conflicts in README.md')
    expect(await actionsOf(page, 'rival')).toEqual(['Drop', 'Send back'])
    await act(page, 'Drop: rival', 'The other one won')
    expect(shop.data('task.dropped')).toMatchObject([{ task: 'rival', text: 'The other one won' }])
    await shows(page.getByRole('heading', { level: 1 }), 'Nothing to decide')
    await goTo(page, 'Tasks')
    await shows(region(page, 'Finished'), 'dropped')
    await page.getByRole('link', { name: 'Plan tonight 1' }).waitFor()
    const issue = linear.open()
    await button(page, 'Import').click()
    await page.getByLabel('Issues: numbers').fill('ENG-1')
    await page.keyboard.press('Enter')
    await shows(region(page, 'To do'), issue.title)
    await page.getByRole('link', { name: 'Plan tonight 2' }).waitFor()
    expect(stirred).toEqual([])
  })
})
