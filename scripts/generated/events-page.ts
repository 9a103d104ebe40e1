import { markdownTable } from 'markdown-table'
import { eventSchemas } from '../../src/events/vocabulary.js'
import { type JsonSchema, jsonSchemaOf } from './ledger-schema.js'

const introduction = `# Events

<!-- Written by \`npm run generate\` from src/events. -->

Every type of event, with the fields of its \`data\`. A \`?\` marks one that may be absent or null, \`[]\` a list and \`{}\`
an object. [ledger/schema.json](../../ledger/schema.json) has every type and nested field, and [the ledger](ledger.md)
describes the line around them.`

export function eventsPage(): string {
  const subjectOf = (type: string) => type.slice(0, type.indexOf('.'))
  const rows = Object.entries(eventSchemas)
    .sort(([a], [b]) => subjectOf(a).localeCompare(subjectOf(b), 'en'))
    .map(([type, data]) => {
      const schema = jsonSchemaOf(data)
      return [`\`${type}\``, schema.description ?? '', fieldsOf(schema).join(', ')]
    })
  return `${introduction}\n\n${markdownTable([['Type', 'Meaning', 'Fields'], ...rows], { alignDelimiters: false })}\n`
}

function fieldsOf({ properties = {}, required = [] }: JsonSchema): string[] {
  return Object.entries(properties).map(([name, field]) => {
    const alternatives = alternativesOf(field as JsonSchema)
    const types = alternatives.flatMap(({ type }) => type ?? [])
    const shape = types.includes('array') ? '[]' : types.includes('object') ? '{}' : ''
    const mayLack = !required.includes(name) || types.includes('null')
    const values = alternatives.flatMap((one) => one.enum ?? [])
    return `\`${name}${shape}${mayLack ? '?' : ''}\`${values.length > 0 ? ` (${values.join(' / ')})` : ''}`
  })
}

function alternativesOf(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(alternativesOf) ?? [schema]
}
