import { z } from '@hono/zod-openapi'
import { CHECKS } from '../../checks'
import { generalRemedy } from '../../checks/wording'
import { PRINTERS } from '../../output'
import { printoutOf } from '../../output/readiness'
import { pageOf } from '../../resources/common'
import { Check, ReleaseReadiness } from '../../resources/findings'
import { abridged } from '../../views/findings'
import { readinessOf } from '../../views/readiness'
import { listed } from '../../words'
import { pageByKey, pageParameters } from '../paging'
import { brief, ofRelease, RELEASE, selection } from '../parameters'
import { publicUrl } from '../public-url'
import { textResult, type Routes } from '../route'
import { filterOf, filters } from './findings'

const pageFilters = { status: filters.status, check: filters.check, component: filters.component }

export const readinessRoutes: Routes = (add, { store, trustProxy }) => {
  add({
    path: `${RELEASE}/readiness`,
    operationId: 'getReadiness',
    summary: 'Whether a release can ship, with every finding and what was not checked',
    params: ofRelease,
    query: selection,
    result: ReleaseReadiness,
    async handle(query) {
      const readiness = await readinessOf(store, query)
      return { ...readiness, findings: await abridged(readiness.findings) }
    },
  })
  add({
    path: `${RELEASE}/readiness.md`,
    operationId: 'getReadinessAsMarkdown',
    summary: 'The readiness report as Markdown, with a link to its page',
    params: ofRelease,
    query: { ...selection, ...pageFilters, brief },
    result: textResult,
    produces: 'text/markdown',
    async handle({ brief: isBrief, ...query }, context) {
      const readiness = await readinessOf(store, query)
      const chosen = Object.entries(query).filter(([, value]) => value !== undefined)
      const words = chosen.flatMap(([name, value]) => (name in pageFilters ? `${name} ${value}` : []))
      const filter = words.length > 0 ? { keeps: filterOf(query), words: listed(words) } : undefined
      // The comment outlives the snapshot that it is about.
      const place = new URLSearchParams(chosen.map(([name, value]) => [name, String(value)]))
      place.set('snapshot', String(readiness.snapshot.id))
      const link = `${publicUrl(context, trustProxy).origin}/readiness?${place}`
      return `${await PRINTERS.markdown({ ...printoutOf(readiness), filter, isBrief, link })}\n`
    },
  })
  for (const [extension, format, title, produces] of [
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
      handle: async (query) => `${await PRINTERS[format](printoutOf(await readinessOf(store, query)))}\n`,
    })
  }
  add({
    path: '/checks',
    operationId: 'listChecks',
    summary: 'The checks, with their explanations and remedies',
    query: pageParameters,
    result: pageOf(Check),
    handle: (query) =>
      pageByKey(
        CHECKS.map((check) => Check.parse({ ...check, remedy: generalRemedy(check) })),
        query,
        ({ id }) => id,
      ),
  })
}
