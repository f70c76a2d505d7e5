import { LRUCache } from 'lru-cache'
import { oncePer } from '../../collections'
import { assessmentKey } from '../../db/assessments'
import type { AssessmentRequest, Store } from '../../db/store'

const KEPT = 400

/** Keeps what follows from snapshots and their policies alone, so it outlives the writes that empty the API's cache. */
export function keptPerSnapshot<Request extends AssessmentRequest, T>(
  workOut: (store: Store, request: Request) => Promise<T>,
  detailOf: (request: Request) => string = () => '',
): (store: Store, request: Request) => Promise<T> {
  const caches = oncePer<Store, LRUCache<string, Promise<T>>>(() => new LRUCache({ max: KEPT }))

  return (store, request) => {
    const cache = caches(store)
    const key = `${assessmentKey(request)} ${detailOf(request)}`
    const work =
      cache.get(key) ??
      workOut(store, request).catch((error: unknown) => {
        cache.delete(key)
        throw error
      })
    cache.set(key, work)
    return work
  }
}
