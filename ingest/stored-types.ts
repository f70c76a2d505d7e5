import { storedApi } from '@/lib/db/builds'
import { loadHeaderTexts } from '@/lib/db/header-texts'
import type { Db } from '@/lib/db/store'
import type { WithTypes } from '@/lib/release/headers/typed-stack'
import { typeReader } from './types'

/** A reader of types that parses only the sets of headers that the database has not seen. */
export function storedTypeReader(db: Db, progress?: (message: string) => void): WithTypes {
  const memory = { apiFor: storedApi.bind(null, db), textsOf: loadHeaderTexts.bind(null, db) }
  return typeReader({ memory, progress })
}
