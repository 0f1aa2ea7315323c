import * as z from 'zod'

function valuesOf(schema) {
  const options = schema.enum ?? (schema.const === undefined ? null : [schema.const])
  if (options)
    return options.length > 8 ? 'a name' : options.map((option) => `\`${option}\``).join(', ')
  if (schema.anyOf) return [...new Set(schema.anyOf.map(valuesOf))].join(' or ')
  if (schema.prefixItems) return `list of ${schema.prefixItems.length}`
  const words = { array: 'list', integer: 'whole number', boolean: 'true or false', string: 'text' }
  return schema.type === 'object' || !schema.type ? 'settings' : (words[schema.type] ?? schema.type)
}

export function markdownTable(header: string[], rows: string[][]) {
  if (rows.length === 0) return ''
  return [header, header.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`)
    .join('\n')
}

function settingsOf(params) {
  const { properties } = z.toJSONSchema(params, { io: 'input', unrepresentable: 'any' })
  return Object.entries(properties).map(([name, schema]) => ({
    name: `\`${name}\``,
    values: valuesOf(schema),
    preset:
      schema.default === undefined
        ? ''
        : `\`${JSON.stringify(schema.default).replaceAll('"', '')}\``,
    meaning: schema.description ?? '',
  }))
}

function settingsList(settings) {
  return settings
    .map(({ name, values, preset, meaning }) => {
      const isPlainFromPreset = preset && !values.includes('`')
      const details = [!isPlainFromPreset && values, preset && `default ${preset}`]
      return `- ${name} (${details.filter(Boolean).join('; ')}): ${meaning}`
    })
    .join('\n')
}

/** A zod object's settings as a Markdown list; empty where it has none. */
export const parameterList = (params) => settingsList(settingsOf(params))

/**
 * For a page of many entries. A setting that three or more entries have in common is explained once, in
 * `sharedList`. `listOf` gives an entry's other settings, and names the shared ones that it takes.
 */
export function sharedSettings(entries: readonly { params: z.ZodObject }[]) {
  const all = entries.flatMap(({ params }) => settingsOf(params))
  const isSame = (a, b) => a.name === b.name && a.values === b.values && a.meaning === b.meaning
  const shared = new Map()
  for (const setting of all)
    if (!shared.has(setting.name) && all.filter((other) => isSame(other, setting)).length >= 3)
      shared.set(setting.name, setting)
  const isShared = (setting) =>
    shared.has(setting.name) && isSame(shared.get(setting.name), setting)
  const mention = ({ name, preset }) =>
    preset === shared.get(name).preset ? name : `${name} (default ${preset || 'none'})`
  return {
    sharedList: settingsList([...shared.values()]),
    listOf(params) {
      const settings = settingsOf(params)
      const mentions = settings.filter(isShared).map(mention)
      return paragraphs([
        settingsList(settings.filter((setting) => !isShared(setting))),
        mentions.length > 0 ? `[Shared settings](#shared-settings): ${mentions.join(', ')}.` : '',
      ])
    },
  }
}

export const paragraphs = (parts: string[]) => parts.filter(Boolean).join('\n\n')
