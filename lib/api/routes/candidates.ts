import { stat } from 'node:fs/promises'
import type { Context } from 'hono'
import { candidateKeys } from '../../db/candidates'
import { findRelease } from '../../db/releases'
import { resolveSnapshot, select, type ReleaseQuery } from '../../db/selection'
import { demangle } from '../../demangle'
import { PRINTERS } from '../../output'
import { printoutOf } from '../../output/readiness'
import { Candidate, CandidateReadiness, LibraryTypeChanges } from '../../resources/candidates'
import { pageOf } from '../../resources/common'
import { Migrations } from '../../resources/migrations'
import { findCandidate, typeChangesOfCandidate } from '../../use-cases/candidates'
import { checkProposal } from '../../use-cases/proposal'
import { candidateJson } from '../../views/candidates'
import { withReadableDetails } from '../../views/findings'
import { pageByKey, pageNewestFirst, pageParameters } from '../paging'
import { flag, name, ofRelease, RELEASE, selection, brief } from '../parameters'
import { publicUrl } from '../public-url'
import { FILE_BODY, type Routes } from '../route'
import { division, repeated, withFilesOnDisk } from '../upload-body'

const DAY_MS = 86_400_000
const ofCandidate = { ...ofRelease, id: name }
const mangled = flag.optional().describe('Leave the names in `details` mangled, and `demangled` empty')

export const candidateRoutes: Routes = (add, { store, uploads, changes, trustProxy, candidateDays }) => {
  const { db } = store
  const originOf = (context: Context): string => publicUrl(context, trustProxy).origin

  async function answer(
    query: ReleaseQuery & { id: string; mangled?: boolean; brief?: boolean },
    context: Context,
  ): Promise<CandidateReadiness> {
    const candidate = await findCandidate(db, await findRelease(db, query.distro, query.release), query.id)
    const result = await candidateJson(store, candidate, originOf(context))
    const markdown = await PRINTERS.markdown({
      ...printoutOf(result),
      link: result.url,
      failOn: 'new',
      isBrief: query.brief,
    })
    if (query.mangled) return { ...result, demangled: {}, markdown }
    const demangled = Object.fromEntries(await demangle(result.findings.flatMap(({ symbols }) => symbols)))
    return { ...result, findings: await withReadableDetails(result.findings), demangled, markdown }
  }

  add({
    method: 'post',
    scope: 'candidates',
    path: `${RELEASE}/candidates`,
    operationId: 'judgeCandidate',
    summary:
      'Judge a release with these packages or patches, migrations or removals. The result is kept; the release does not change',
    params: ofRelease,
    query: {
      ...division,
      from: name.optional().describe('Where `source` comes from: a release, DISTRO/RELEASE or @ID'),
      source: repeated(name).describe('Source packages that migrate. The body may then be empty'),
      without: repeated(name).describe('Binary packages that are removed. The body may then be empty'),
      snapshot: selection.snapshot,
      architecture: selection.architecture,
      baseline: selection.baseline.describe(
        "By default the release as it is, with the release's own drift carried over. Otherwise as for `readiness`",
      ),
      mangled,
      brief,
    },
    body: FILE_BODY,
    result: CandidateReadiness,
    async handle({ name: names, size: sizes, ...query }, context) {
      checkProposal(query)
      await select(db, query)
      if (query.from) await resolveSnapshot(db, query.from, query.distro)
      const sender = { createdBy: context.get('tokenName'), expiresAt: new Date(Date.now() + candidateDays * DAY_MS) }
      const id = await withFilesOnDisk(context.req.raw, uploads.maxBytes, { names, sizes }, async (files) => {
        const hasNoFile = (query.source ?? query.without) && !names && (await stat(files[0].path)).size === 0
        return uploads.judge({ files: hasNoFile ? [] : files, target: query, sender })
      })
      return answer({ ...query, id }, context)
    },
  })
  add({
    path: `${RELEASE}/migrations`,
    operationId: 'listMigrations',
    summary: 'The source packages of another release that can migrate into this one now, and what holds the rest',
    params: ofRelease,
    query: {
      from: name
        .optional()
        .describe('A release, DISTRO/RELEASE or @ID. By default the next release, or else an overlay on this one'),
      source: name.optional().describe('Only this one, with the sources that must go with it'),
    },
    result: Migrations,
    async handle(query) {
      // Only this process knows which distros the reader may see.
      if (query.from) await resolveSnapshot(db, query.from, query.distro)
      return changes.migrations(query)
    },
  })
  add({
    path: `${RELEASE}/candidates`,
    operationId: 'listCandidates',
    summary: "A release's candidates that have not expired, newest first",
    params: ofRelease,
    query: pageParameters,
    result: pageOf(Candidate),
    async handle(query, context) {
      const release = await findRelease(db, query.distro, query.release)
      const page = await pageNewestFirst(query, (part) => candidateKeys(db, release, part))
      const items: Candidate[] = []
      // One at a time, so that only one candidate's findings are in memory.
      for (const { key } of page.items)
        items.push(
          Candidate.parse(await candidateJson(store, await findCandidate(db, release, key), originOf(context))),
        )
      return { ...page, items }
    },
  })
  add({
    path: `${RELEASE}/candidates/{id}`,
    operationId: 'getCandidate',
    summary: "A candidate's findings as they were judged, with today's waivers",
    params: ofCandidate,
    query: { mangled, brief },
    result: CandidateReadiness,
    handle: answer,
  })
  add({
    path: `${RELEASE}/candidates/{id}/types`,
    operationId: 'listCandidateTypeChanges',
    summary: 'The types and signatures that a candidate changes, for each library',
    params: ofCandidate,
    query: pageParameters,
    result: pageOf(LibraryTypeChanges),
    async handle(query) {
      const release = await findRelease(db, query.distro, query.release)
      return pageByKey(await typeChangesOfCandidate(db, release, query.id), query, ({ library }) => library)
    },
  })
}
