import { parseAst } from 'vitest/node'

/** The part of each kind of node that does the guarding. */
const guardingPart = {
  IfStatement: (node) => node.test,
  ReturnStatement: (node) => node.argument,
  VariableDeclaration: (node) => node.declarations[0].init,
  ArrowFunctionExpression: (node) => node.body,
  Property: (node) => node.value,
}

const guardOf = (node) => (node.type in guardingPart ? guardOf(guardingPart[node.type](node)) : node)

/** The outermost node that starts at `offset`. Of `a ?? b ?? c`, that is one operand. */
function nodeAt(node, offset) {
  if (typeof node !== 'object' || node === null || node.start > offset || node.end <= offset) return undefined
  if (node.start === offset && node.type !== 'LogicalExpression') return node
  return Object.values(node).reduce((found, child) => found ?? nodeAt(child, offset), undefined)
}

/** Replaces what follows a safeguard's marker: an `if`'s condition, the value of a `const` or `return`, or else all of it. */
export function without({ name, leave }, source) {
  const [, rest] = source.split(`// safeguard: ${name}\n`)
  const node = rest && nodeAt(parseAst(source, { lang: 'ts' }), source.length - rest.trimStart().length)
  if (!node) throw new Error(`"${name}" no longer applies: no code follows its marker.`)
  const { start, end } = guardOf(node)
  return source.slice(0, start) + leave + source.slice(end)
}
