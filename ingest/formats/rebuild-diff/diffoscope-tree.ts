import { readHunks, type Hunk } from '@/ingest/text/hunks'

/** A file, an archive's member, or the output of a tool that diffoscope ran on its parent. */
export interface Section {
  title: string
  parent: Section | null
  hunks: Hunk[]
  cut: boolean
}

const SHORTENED = /^[-+ ]?\[ (Too much input for diff|\d+ lines removed)|^Max text output size reached/

/** Every section of `diffoscope --text`, in order. A title follows `├── `, and each level of nesting adds `│ `. */
export function parseSections(lines: string[]): Section[] {
  const bodies = new Map<Section, string[]>()
  const open: Section[] = []
  const start = (title: string, depth: number): void => {
    const section = { title: title.replace(/^\+\+\+ /, ''), parent: open[depth - 1] ?? null, hunks: [], cut: false }
    open.splice(depth, Infinity, section)
    bodies.set(section, [])
  }

  for (const line of lines) {
    const nesting = /^[│ ]*│ ?/.exec(line)?.[0] ?? ''
    const text = line.slice(nesting.length)
    const current = open.at(-1)
    if (!current && line.startsWith('+++ ')) start(line, 0)
    else if (current && text.startsWith('├── ')) start(text.slice('├── '.length), nesting.length / 2 + 1)
    else if (current && !text.startsWith('┄')) bodies.get(current)?.push(text)
  }
  return [...bodies].map(([section, body]) => {
    // readelf ends a dump with a blank line, which diffoscope counts and does not print.
    const hunks = readHunks([...body, ''])
    return Object.assign(section, { hunks, cut: hunks.some(({ cut }) => cut) || body.some((l) => SHORTENED.test(l)) })
  })
}
