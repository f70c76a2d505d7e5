/**
 * The `Name: value` fields that open a Debian control file or a wheel's METADATA, by lower-case name.
 * A line that starts with a space continues the one before, and an empty line ends them.
 */
export function headerFields(text: string): Map<string, string[]> {
  const [paragraph = ''] = text.trimStart().split(/\r?\n\r?\n/, 1)
  const fields = new Map<string, string[]>()
  for (const field of paragraph.split(/\r?\n(?![ \t])/)) {
    const colon = field.indexOf(':')
    if (colon < 0) continue
    const name = field.slice(0, colon).toLowerCase()
    const values = fields.get(name) ?? []
    values.push(field.slice(colon + 1).trim())
    fields.set(name, values)
  }
  return fields
}
