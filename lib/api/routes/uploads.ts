import { createWriteStream } from 'node:fs'
import { mkdir, readdir, rm, stat } from 'node:fs/promises'
import { randomUUID } from 'node:crypto'
import { basename, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { HTTPException } from 'hono/http-exception'
import { select } from '../../db/releases'
import { demangle } from '../../demangle'
import { dataFolder } from '../../paths'
import { REPORTS } from '../../reports'
import { reportOf, withReadableDetails } from '../../views/readiness'
import { flag, name, ofRelease, RELEASE, selection } from '../parameters'
import { FILE_BODY, type Routes } from '../route'
import { CandidateReadiness } from '../schemas/findings'
import { Upload } from '../schemas/releases'

const ABANDONED_AFTER_MS = 6 * 3_600_000
const fileName = name
  .transform((given) => basename(given))
  .optional()
  .describe("The file's name, which tells some formats apart")

/** Deletes the uploads that a killed server left. */
async function sweep(folder: string): Promise<void> {
  for (const entry of await readdir(folder)) {
    const file = await stat(join(folder, entry)).catch(() => null)
    if (file && file.mtimeMs < Date.now() - ABANDONED_AFTER_MS) await rm(join(folder, entry), { force: true })
  }
}

/** Streams a request's body to a file of our own naming, which lasts as long as `use` takes. */
async function withBodyOnDisk<T>(request: Request, maxBytes: number, use: (path: string) => Promise<T>): Promise<T> {
  const check = (bytes: number): void => {
    if (bytes > maxBytes) throw new HTTPException(413, { message: `An upload may have ${maxBytes} bytes at most` })
  }
  async function* chunks(): AsyncGenerator<Uint8Array> {
    let received = 0
    for await (const chunk of (request.body ?? []) as AsyncIterable<Uint8Array>) {
      check((received += chunk.length))
      yield chunk
    }
  }
  check(Number(request.headers.get('Content-Length')))
  if (request.headers.get('Content-Type')?.startsWith('multipart/')) {
    throw new HTTPException(415, {
      message: 'Send the file itself as the body, as `curl --data-binary @FILE` does, and not a form',
    })
  }
  const folder = join(dataFolder(), 'uploads')
  await mkdir(folder, { recursive: true, mode: 0o700 })
  await sweep(folder)
  const path = join(folder, randomUUID())
  try {
    await pipeline(chunks(), createWriteStream(path))
    return await use(path)
  } finally {
    await rm(path, { force: true })
  }
}

export const uploadRoutes: Routes = (add, { store, uploads }) => {
  add({
    method: 'post',
    path: `${RELEASE}/uploads`,
    operationId: 'upload',
    summary: 'Add a package, a diff or a `scan --export` file to a release, making the release if need be',
    params: ofRelease,
    query: {
      name: fileName,
      complete: flag.optional().describe('The file holds all of the ingested packages, so absent ones are dropped'),
      library: name.optional().describe('The library that an export list holds'),
    },
    body: FILE_BODY,
    result: Upload,
    handle: ({ name: given, ...target }, context) =>
      withBodyOnDisk(context.req.raw, uploads.maxBytes, async (path) =>
        Upload.parse(await uploads.ingest({ path, name: given, target })),
      ),
  })
  add({
    method: 'post',
    path: `${RELEASE}/candidates`,
    operationId: 'judgeCandidate',
    summary:
      'Judge a release as if it held this package or patch, by default against the release as it is. Nothing is stored',
    params: ofRelease,
    query: { name: fileName, ...selection },
    body: FILE_BODY,
    result: CandidateReadiness,
    async handle({ name: given, ...target }, context) {
      await select(store.db, target)
      const result = await withBodyOnDisk(context.req.raw, uploads.maxBytes, (path) =>
        uploads.judge({ path, name: given, target }),
      )
      const demangled = Object.fromEntries(await demangle(result.findings.flatMap(({ symbols }) => symbols)))
      return {
        ...result,
        findings: await withReadableDetails(result.findings),
        demangled,
        markdown: await REPORTS.markdown(reportOf(result)),
      }
    },
  })
}
