import * as z from 'zod'
import { kinds } from '../../src/adapters/kinds.js'
import { configSchema } from '../../src/documents/config/schema.js'
import type { JsonSchema } from './ledger-schema.js'
import { withTable } from './with-table.js'

export function configPage(): Promise<string> {
  const schema = z.toJSONSchema(configSchema(kinds), { io: 'input', unrepresentable: 'any' })
  return withTable('docs/reference/configuration.md', [['Key', 'Default', 'Meaning'], ...rowsUnder(schema, '')])
}

function rowsUnder({ properties = {}, additionalProperties, items }: JsonSchema, path: string): string[][] {
  if (items) return rowsUnder(items as JsonSchema, `${path}[]`)
  const fields = Object.entries(properties) as [string, JsonSchema][]
  if (fields.length === 0)
    return additionalProperties ? rowsUnder(additionalProperties as JsonSchema, `${path}.NAME`) : []
  return fields.flatMap(([name, field]) => {
    const key = path === '' ? name : `${path}.${name}`
    const own = field.description ? [[`\`${key}\``, defaultOf(field), field.description]] : []
    return [...own, ...rowsUnder(field, key)]
  })
}

function defaultOf({ default: value }: JsonSchema): string {
  if (Array.isArray(value) && value.length > 0) return `\`[${value.join(', ')}]\``
  return typeof value === 'string' ? `\`${value}\`` : ''
}
