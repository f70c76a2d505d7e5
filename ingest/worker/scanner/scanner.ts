import { isMainThread, Worker } from 'node:worker_threads'

// The watchdog has a thread of its own, since a scan can keep the main one busy for good.
if (isMainThread) {
  new Worker(import.meta.filename, { argv: process.argv.slice(2) })
  await (await import('./child')).serveParent()
} else {
  const { keepWatch } = await import('./watchdog')
  keepWatch(Number(process.argv[2]), Number(process.argv[3]))
}
