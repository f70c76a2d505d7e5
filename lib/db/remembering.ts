import { LRUCache } from 'lru-cache'
import type { Database, Db } from './store'

/** Their rows are large, and have caches of their own. */
const LARGE_MODELS = ['Assessment', 'Build', 'FactSet', 'NameList', 'HeaderTexts']
const KEPT_ANSWERS = 2_000
const KEPT_RESULTS = 200

const resultsOf = new WeakMap<Db, LRUCache<string, Promise<unknown>>>()

/** Where the client is a remembering one, it keeps what is worked out from its reads too. Callers share the result. */
export function remembered<T>(db: Db, key: unknown[], workOut: () => Promise<T>): Promise<T> {
  const results = resultsOf.get(db)
  if (!results) return workOut()
  const text = JSON.stringify(key)
  const result = (results.get(text) as Promise<T> | undefined) ?? workOut()
  results.set(text, result)
  return result
}

/**
 * A client that sends each read once, until it writes or is told to forget. It is for a publication, whose thousands of
 * requests all start by looking up the same releases. It does not see what others write meanwhile.
 */
export function remembering(client: Database): { db: Database; forget(): void } {
  const answers = new LRUCache<string, { answer: unknown }>({ max: KEPT_ANSWERS })
  const results = new LRUCache<string, Promise<unknown>>({ max: KEPT_RESULTS })
  const forget = (): void => [answers, results].forEach((each) => each.clear())
  const db = client.$extends({
    query: {
      async $allOperations({ model = '', operation, args, query }) {
        const key = LARGE_MODELS.includes(model) ? '' : JSON.stringify([model, operation, args])
        const isRead = /^(find|count|groupBy|aggregate)/.test(operation) || operation === '$queryRaw'
        if (!isRead || /\b(INSERT|UPDATE|DELETE|pg_\w+_lock)\b/.test(key)) return query(args).finally(forget)
        if (!key) return query(args)
        const kept = answers.get(key) ?? { answer: await query(args) }
        answers.set(key, kept)
        // Callers sort and reverse what they get.
        return structuredClone(kept.answer)
      },
    },
  }) as unknown as Database
  resultsOf.set(db, results)
  return { db, forget }
}
