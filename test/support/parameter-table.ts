import { format, resolveConfig } from 'prettier'
import * as z from 'zod'

const cell = (text) => text.replaceAll('|', '\\|')

function valuesOf(schema) {
  const options = schema.enum ?? (schema.const === undefined ? null : [schema.const])
  if (options)
    return options.length > 8 ? 'a name' : options.map((option) => `\`${option}\``).join(', ')
  if (schema.anyOf) return schema.anyOf.map(valuesOf).filter(Boolean).join(' or ')
  if (schema.prefixItems) return `list of ${schema.prefixItems.length}`
  if (schema.type === 'array') return 'list'
  return (
    { integer: 'whole number', boolean: 'true, false', string: 'text', object: 'settings' }[
      schema.type
    ] ?? schema.type
  )
}

/** A zod object's settings as a Markdown table; empty where it has none. */
export function parameterTable(params) {
  const { properties } = z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' })
  const rows = Object.entries(properties).map(([name, schema]) => {
    const standard =
      schema.default === undefined
        ? ''
        : `\`${JSON.stringify(schema.default).replaceAll('"', '')}\``
    return `| \`${name}\` | ${valuesOf(schema)} | ${standard} | ${cell(schema.description ?? '')} |`
  })
  return rows.length === 0
    ? ''
    : ['| setting | values | default | meaning |', '| - | - | - | - |', ...rows].join('\n')
}

/** Markdown as the project's formatter would leave it at that path. */
export async function formatted(markdown, path) {
  return format(markdown, { ...(await resolveConfig(path)), filepath: path })
}
