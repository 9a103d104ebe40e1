import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }

const pages = readdirSync('docs', { recursive: true }).flatMap((name) =>
  name.endsWith('.md') ? join('docs', name) : [],
)
const packed = ['README.md', 'LICENSE', 'package.json', ...manifest.files]
const tokensOf = (page) => marked.lexer(readFileSync(page, 'utf8'))

function linksFrom(page) {
  const hrefs = []
  marked.walkTokens(tokensOf(page), ({ href }) => void (href && hrefs.push(href)))
  return hrefs
    .filter((href) => !/^\w+:/.test(href))
    .map((href) => href.split('#'))
    .map(([path, anchor]) => ({ page, file: path === '' ? page : join(dirname(page), path), anchor }))
}

function anchorsOf(page) {
  const headings = tokensOf(page).filter(({ type }) => type === 'heading')
  return headings.map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

const links = ['README.md', ...pages].flatMap(linksFrom)

test('every link in the manual leads to a file that the package holds', () => {
  expect(links.length).toBeGreaterThan(0)
  expect(links.filter(({ file }) => !existsSync(file) || !packed.includes(file.split('/')[0]))).toEqual([])
})

test('every link to a section leads to a heading', () => {
  expect(links.filter(({ file, anchor }) => anchor && !anchorsOf(file).includes(anchor))).toEqual([])
})

test('the index lists every page', () => {
  const listed = linksFrom('docs/README.md').map(({ file }) => file)

  expect(pages.filter((page) => !listed.includes(page))).toEqual(['docs/README.md'])
})
