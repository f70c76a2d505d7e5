import { z } from '@hono/zod-openapi'
import { CHECKS } from '../../checks'
import { generalRemedy } from '../../checks/wording'
import { PRINTERS } from '../../output'
import { printoutOf } from '../../output/readiness'
import { pageOf } from '../../resources/common'
import { Check, ReleaseReadiness } from '../../resources/findings'
import { abridged } from '../../views/findings'
import { readinessOf } from '../../views/readiness'
import { pageByKey, pageParameters } from '../paging'
import { ofRelease, RELEASE, selection } from '../parameters'
import { textResult, type Routes } from '../route'

export const readinessRoutes: Routes = (add, { store }) => {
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
