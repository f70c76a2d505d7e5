import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { z } from 'zod'
import { DEFAULT_SCAN_LIMITS, webhook } from '@/ingest/config'
import { SOURCE_TYPES } from '@/ingest/sources'
import { COVERAGE_STATES } from '@/lib/release/coverage/coverage'
import { NOISE_KINDS } from '@/lib/release/noise'
import { DistroPolicy } from '@/lib/policy/schema'

/** The text from a heading to the next one. */
function section(page, heading) {
  const parts = readFileSync(`docs/${page}.md`, 'utf8').split(/^#+ /m)
  return parts.find((part) => part.startsWith(`${heading}\n`))
}

/** A row for each name in the first column of a section's table, with the other cells under their column's title. */
function rows(page, heading) {
  const lines = section(page, heading).match(/^\|.*/gm)
  const [titles, , ...body] = lines.map((line) => line.split('|').map((cell) => cell.trim().replaceAll('`', '')))
  return body.flatMap((cells) =>
    cells[1]
      .split(', ')
      .map((name) => ({ name, ...Object.fromEntries(titles.map((title, at) => [title, cells[at]])) })),
  )
}

const namesIn = (page, heading) => rows(page, heading).map(({ name }) => name)

test.each(SOURCE_TYPES)('the manual has exactly the settings of a $type source, with their defaults', (source) => {
  const applies = ({ Types }) =>
    Types.startsWith('all but ') ? Types !== `all but ${source.type}` : Types.split(', ').includes(source.type)
  const documented = [...rows('sources', 'Settings of every source'), ...rows('sources', 'Types').filter(applies)]
  const accepted = Object.entries(source.schema('.').in.shape)
    .filter(([, field]) => !(field instanceof z.ZodOptional && field.unwrap() instanceof z.ZodNever))
    .map(([name, field]) => [name, String(field.safeParse(undefined).data ?? '')])
  expect(documented.map(({ name, Default }) => [name, Default]).sort()).toEqual(accepted.sort())
})

test("the manual has the scanner's defaults", () => {
  const [, example] = /```yaml\n([^]*?)```/.exec(section('sources', 'The scanner'))
  expect(parse(example)).toEqual({ scanner: DEFAULT_SCAN_LIMITS })
})

test.each([
  ['sources', 'Webhooks', Object.keys(webhook.in.shape)],
  ['policy', 'Policies', Object.keys(DistroPolicy.shape)],
  ['concepts', 'Noise', NOISE_KINDS],
])('the table in %s.md under "%s" is complete', (page, heading, names) => {
  expect(namesIn(page, heading).sort()).toEqual(names.toSorted())
})

test('the manual lists the states of coverage from worst to best', () => {
  expect(namesIn('concepts', 'Coverage')).toEqual(COVERAGE_STATES)
})
