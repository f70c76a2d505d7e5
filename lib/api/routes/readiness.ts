import { z } from '@hono/zod-openapi'
import { bestCode } from '../../abi/runs-on'
import { processorOf } from '../../abi/targets'
import { checkById, CHECKS } from '../../checks'
import { select, type Selection } from '../../db/releases'
import { judgementOf } from '../../db/standing'
import { demangle } from '../../demangle'
import { NotFoundError } from '../../errors'
import { REPORTS } from '../../reports'
import { csv } from '../../reports/escape'
import type { JudgedFinding } from '../../verdict/verdict'
import { nameMatcher } from '../../views/changes'
import { findingJson, readinessOf, reportOf, withReadableDetails } from '../../views/readiness'
import { pageByKey, pageOfSnapshots, pageParameters, selectPinned } from '../paging'
import { component, flag, name, ofRelease, RELEASE, selection, target, text } from '../parameters'
import { textResult, type Routes } from '../route'
import { pageOf, Severity } from '../schemas/common'
import { Check, Finding, FindingSymbol, Readiness } from '../schemas/findings'
import { Total } from '../schemas/symbols'

const LISTED_CHARACTERS = 16_000

const filters = {
  severity: Severity.optional(),
  check: name.refine(checkById, 'there is no such check').optional(),
  component: component.optional(),
  package: name.optional(),
  target: target.optional(),
  status: Finding.shape.status.optional(),
  waived: flag.optional(),
}

function filterOf(query: z.output<z.ZodObject<typeof filters>>): (finding: JudgedFinding) => boolean {
  return (finding) =>
    (['severity', 'check', 'component', 'package', 'status'] as const).every(
      (field) => (query[field] ?? finding[field]) === finding[field],
    ) &&
    (query.waived === undefined || query.waived === (finding.waiver !== null)) &&
    (query.target === undefined || bestCode(finding.targets, processorOf(query.target)) !== null)
}

/** A finding can list thousands of kernels of 700 characters each. */
function abridged(finding: Finding): Finding {
  let used = 0
  return { ...finding, symbols: finding.symbols.filter((symbol) => (used += symbol.length) <= LISTED_CHARACTERS) }
}

export const readinessRoutes: Routes = (add, { store }) => {
  const findingIn = async (selected: Selection, id: string): Promise<JudgedFinding> => {
    const finding = (await judgementOf(store, selected)).findings.find((each) => each.id === id)
    if (!finding) throw new NotFoundError(`${selected.release.distro} ${selected.release.name} has no finding "${id}"`)
    return finding
  }
  add({
    path: `${RELEASE}/readiness`,
    operationId: 'getReadiness',
    summary: 'Whether a release can ship, with every finding and what was not checked',
    params: ofRelease,
    query: selection,
    result: Readiness,
    async handle(query) {
      const readiness = await readinessOf(store, query)
      return { ...readiness, findings: await withReadableDetails(readiness.findings.map(abridged)) }
    },
  })
  for (const [extension, format, title, produces] of [
    ['md', 'markdown', 'Markdown', 'text/markdown'],
    ['xml', 'junit', 'JUnit', 'application/xml'],
    ['sarif', 'sarif', 'SARIF', 'application/sarif+json'],
  ] as const) {
    add({
      path: `${RELEASE}/readiness.${extension}`,
      operationId: `getReadinessAs${title}`,
      summary: `The readiness report as ${title}`,
      params: ofRelease,
      query: selection,
      result: format === 'sarif' ? z.unknown() : textResult,
      produces,
      handle: async (query) => `${await REPORTS[format](reportOf(await readinessOf(store, query)))}\n`,
    })
  }
  add({
    path: `${RELEASE}/findings`,
    operationId: 'listFindings',
    summary: "A release's findings, worst first",
    params: ofRelease,
    query: { ...selection, ...filters, ...pageParameters },
    result: pageOf(Finding).extend({ total: Total }),
    async handle(query) {
      const selected = await selectPinned(store.db, query)
      const page = pageOfSnapshots(
        (await judgementOf(store, selected)).findings,
        query,
        [selected.snapshot, selected.baseline],
        filterOf(query),
      )
      return { ...page, items: await withReadableDetails(page.items.map(findingJson).map(abridged)) }
    },
  })
  add({
    path: `${RELEASE}/findings.csv`,
    operationId: 'getFindingsAsCsv',
    summary: "A release's findings as CSV",
    params: ofRelease,
    query: { ...selection, ...filters },
    result: textResult,
    produces: 'text/csv',
    async handle(query) {
      const { findings } = await judgementOf(store, await select(store.db, query))
      const fields = [
        'id',
        'check',
        'severity',
        'status',
        'component',
        'package',
        'version',
        'library',
        'message',
      ] as const
      const rows = findings
        .filter(filterOf(query))
        .map((each) => [
          ...fields.map((field) => each[field] ?? ''),
          each.targets.join(' '),
          String(each.symbols.length),
          each.waiver?.reason ?? '',
        ])
      return csv([[...fields, 'targets', 'symbols', 'waiver'], ...rows])
    },
  })
  add({
    path: `${RELEASE}/findings/{id}`,
    operationId: 'getFinding',
    summary: 'One finding with all its symbols',
    params: { ...ofRelease, id: name },
    query: selection,
    result: Finding,
    handle: async (query) => findingJson(await findingIn(await select(store.db, query), query.id)),
  })
  add({
    path: `${RELEASE}/findings/{id}/symbols`,
    operationId: 'listFindingSymbols',
    summary: "A finding's symbols or kernels, demangled, with their importers",
    params: { ...ofRelease, id: name },
    query: { ...selection, q: text.optional(), ...pageParameters },
    result: pageOf(FindingSymbol).extend({ total: Total }),
    async handle(query) {
      const selected = await selectPinned(store.db, query)
      const { symbols, importers } = await findingIn(selected, query.id)
      const readable = await demangle(symbols)
      const rows = symbols.map((symbol) => ({ name: symbol, demangled: readable.get(symbol) ?? null }))
      const page = pageOfSnapshots(rows, query, [selected.snapshot, selected.baseline], nameMatcher(query.q))
      const importersOf = (symbol: string): string[] => [
        ...new Set(importers.filter((each) => each.symbols.includes(symbol)).map((each) => each.package)),
      ]
      return { ...page, items: page.items.map((row) => ({ ...row, importers: importersOf(row.name) })) }
    },
  })
  add({
    path: '/checks',
    operationId: 'listChecks',
    summary: 'The checks, with their explanations and remedies',
    query: pageParameters,
    result: pageOf(Check),
    handle: (query) =>
      pageByKey(
        CHECKS.map((check) => Check.parse(check)),
        query,
        ({ id }) => id,
      ),
  })
}
