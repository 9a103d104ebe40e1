import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }

const pages = readdirSync('docs', { recursive: true }).flatMap((name) =>
  name.endsWith('.md') ? join('docs', name) : [],
)
const packed = ['README.md', 'LICENSE', 'package.json', ...manifest.files]

function filesLinkedFrom(page) {
  const hrefs = []
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), ({ href }) => void (href && hrefs.push(href)))
  return hrefs.filter((href) => !/^(\w+:|#)/.test(href)).map((href) => join(dirname(page), href.replace(/#.*/, '')))
}

test('every link in the manual leads to a file that the package holds', () => {
  const links = ['README.md', ...pages].flatMap((page) => filesLinkedFrom(page).map((file) => ({ page, file })))

  expect(links.length).toBeGreaterThan(0)
  expect(links.filter(({ file }) => !existsSync(file) || !packed.includes(file.split('/')[0]))).toEqual([])
})
