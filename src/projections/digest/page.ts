import { Marked, type RendererObject } from 'marked'
import { prose } from '../../text/markdown.js'
import type { Shift } from '../shift/state.js'
import { pageStyle } from './page-style.js'
import { markdownOf, type Section, sectionsOf } from './sections.js'

const policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

const imageTypes = new Map([
  ['png', 'png'],
  ['jpg', 'jpeg'],
  ['jpeg', 'jpeg'],
  ['gif', 'gif'],
  ['webp', 'webp'],
  // In an <img>, an SVG runs no script and loads nothing.
  ['svg', 'svg+xml'],
])

function dataUrlOf(path: string, bytes: Uint8Array): string | undefined {
  const type = imageTypes.get(path.slice(path.lastIndexOf('.') + 1).toLowerCase())
  return type && `data:image/${type};base64,${Buffer.from(bytes).toString('base64')}`
}

/** The digest's own Markdown holds no HTML, and no image but those whose address is an index into `images`. */
function rendererOf(images: string[]): RendererObject {
  return {
    image: ({ href }) => `<img src="${images[Number(href)]}" alt="The worker’s figure">`,
    heading({ depth, tokens }) {
      return `<h${depth - 1}>${this.parser.parseInline(tokens)}</h${depth - 1}>\n`
    },
    strong: ({ text }) =>
      /^(Merge|Read|Answer|Fix|Blocked|Done)$/.test(text) && `<strong class="${text.toLowerCase()}">${text}</strong>`,
  }
}

/** A browser would otherwise break a command's line at any hyphen, as in the middle of `--shift`. */
function withWholeWords(html: string): string {
  return html.replace(/(?<=<code>)shiftledger [^<]+/g, (command) => command.replace(/\S+/g, '<span>$&</span>'))
}

/** The digest as one HTML page that runs no script and asks for nothing. `figures` are by task. */
export function digestPageOf(shift: Shift, figures: Map<string, Uint8Array>): string {
  const images: string[] = []
  const sections = sectionsOf(shift, ({ id, proof }) => {
    const bytes = figures.get(id)
    const url = bytes && dataUrlOf(proof?.figure ?? '', bytes)
    return url ? `![](${images.push(url) - 1})` : '(not embedded)'
  })
  const marked = new Marked({ renderer: rendererOf(images) })
  const html = (markdown: string) => withWholeWords(marked.parse(markdown, { async: false }))
  const sectionHtml = (section: Section) =>
    section.name === 'proofs' && section.entries.length > 0
      ? html(section.head) + section.entries.map((proof) => `<article>\n${html(proof)}</article>\n`).join('')
      : html(markdownOf([section]))
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>Digest of ${marked.parseInline(prose(shift.slot), { async: false })}</title>
<style>${pageStyle}</style>
</head>
<body>
<main>
<h1>Digest</h1>
${sections.map(sectionHtml).join('')}</main>
</body>
</html>
`
}
