import { on } from 'node:events'
import { once } from '@/lib/collections'
import { openStore, type Database } from '@/lib/db/store'
import { SCANNER_VERSION } from '@/lib/facts'
import { reopenSource } from '../../sources'
import { killGroup } from '../../sources/process-group'
import type { FetchContext } from '../../sources/source'
import { failureOf } from '../failure'
import { recorded, scanAndRecord } from '../scan-records'
import type { Report, Request, Result } from './messages'

const PROGRESS_EVERY_MS = 100
const connect = once(openStore)

function report(message: Report): void {
  process.send?.(message)
}

/** The machine's faults come with a code, or as plain errors. These kinds are the scanner's own. */
function reportFault(error: unknown): void {
  const isCrash = error instanceof TypeError || error instanceof RangeError
  report(isCrash ? { kind: 'crashed', cause: error.message } : { kind: 'failed', failure: failureOf(error) })
}

/** Does the worker's requests one at a time, and stores what it finds. It is stopped by being killed. */
export async function serveParent(): Promise<void> {
  process.on('uncaughtException', reportFault).once('disconnect', () => killGroup(process.pid))
  for await (const [request] of on(process, 'message') as AsyncIterable<[Request]>) {
    try {
      if (request.scanner !== SCANNER_VERSION) throw new Error('rocm-health was updated. Start the worker again.')
      report({ kind: 'done', result: await handleRequest((await connect()).db, request) })
    } catch (error) {
      reportFault(error)
    }
  }
}

async function handleRequest(db: Database, { origin, work }: Request): Promise<Result> {
  const source = reopenSource(origin)
  let reportedAt = 0
  const progress = (message: string): void => {
    if (Date.now() - reportedAt < PROGRESS_EVERY_MS) return
    reportedAt = Date.now()
    report({ kind: 'progress', message })
  }
  const context: FetchContext = {
    signal: new AbortController().signal,
    progress,
    async keep(item, scan, otherKeys = []) {
      if (await recorded(db, item)) return
      const arrival = { item, otherKeys }
      // The message must be out before the scan can block this thread or end the process.
      await new Promise((sent) => process.send?.({ kind: 'scanning', arrival } satisfies Report, sent))
      await scanAndRecord(db, source, arrival, (options) =>
        scan({ ...options, progress }).finally(() => report({ kind: 'scanned' })),
      )
      report({ kind: 'stored' })
    },
  }
  if (work.kind === 'list') return { listings: await source.list({ ...context, ...work }), notes: work.notes.next }
  await source.fetch(work.item, context)
  return { listings: [], notes: {} }
}
