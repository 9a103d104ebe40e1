import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked'
import type { ComponentChildren } from 'preact'
import { useMemo } from 'preact/hooks'
import { printable } from '../../text/printable.js'
import { Output, OutsideLink } from './text.js'

const all = (tokens: Token[] = []): ComponentChildren => tokens.map((token) => nodeOf(token as MarkedToken))

function Table({ header, rows }: Tokens.Table) {
  return (
    <table>
      <thead>
        <tr>
          {header.map(({ tokens }, index) => (
            <th key={index}>{all(tokens)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((cells, row) => (
          <tr key={row}>
            {cells.map(({ tokens }, index) => (
              <td key={index}>{all(tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

const wrappers = { paragraph: 'p', heading: 'h4', blockquote: 'blockquote', strong: 'b', em: 'i', del: 's' } as const

function nodeOf(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case 'paragraph':
    case 'heading':
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del': {
      const Tag = wrappers[token.type]
      return <Tag>{all(token.tokens)}</Tag>
    }
    case 'list':
      return token.ordered ? <ol start={Number(token.start)}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>
    case 'list_item':
      return (
        <li>
          {token.task && (token.checked ? '☑ ' : '☐ ')}
          {all(token.tokens)}
        </li>
      )
    case 'table':
      return <Table {...token} />
    case 'code':
      return <Output label="Code" text={token.text} />
    case 'codespan':
      return <code>{token.text}</code>
    case 'link':
      return <OutsideLink url={token.href} text={all(token.tokens)} />
    case 'text':
      return token.tokens ? all(token.tokens) : token.text
    case 'escape':
      return token.text
    case 'br':
      return <br />
    case 'hr':
      return <hr />
    case 'space':
      return null
    default:
      return token.raw
  }
}

/** Anyone's Markdown. It is built from the tokens, so HTML and images stay text, and nothing is fetched. */
export function Markdown({ text, label }: { text: string; label: string }) {
  const nodes = useMemo(() => all(Lexer.lex(printable(text))), [text])
  return (
    <section class="markdown" aria-label={label}>
      {nodes}
    </section>
  )
}
