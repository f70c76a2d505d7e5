import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { corpusPath } from '@/test/support/corpus'
import { rocmHealth } from './support/product'

const SEVERITIES = ['info', 'warning', 'blocker']
const casePath = (...parts) => corpusPath('..', 'cases', ...parts)
const cases = readdirSync(casePath()).filter((name) => existsSync(casePath(name, 'expected.json')))

async function diff(...folders) {
  const { code, stdout, stderr } = await rocmHealth(['diff', ...folders, '--complete', '--json'])
  expect([0, 1], stderr).toContain(code)
  return JSON.parse(stdout)
}

test.each(cases)('%s', async (name) => {
  const { severity, mentions, needsBaseline } = JSON.parse(readFileSync(casePath(name, 'expected.json'), 'utf8'))

  const good = await diff(casePath(name, 'good'))
  expect([good.verdict, good.findings.filter((each) => each.severity === 'blocker')]).toEqual(['ready', []])
  if (!existsSync(casePath(name, 'bad'))) return

  const bad = await diff(...(needsBaseline ? [casePath(name, 'good')] : []), casePath(name, 'bad'))
  const added = bad.findings
    .filter(({ id }) => !good.findings.some((other) => other.id === id))
    .filter((each) => SEVERITIES.indexOf(each.severity) >= SEVERITIES.indexOf(severity))
    .map((each) => JSON.stringify(each))
  const isFound = added.some((text) => mentions.every((word) => text.includes(word)))
  expect(isFound, added.join('\n')).toBe(true)
})
