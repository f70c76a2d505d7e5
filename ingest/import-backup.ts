import type { Store } from '@/lib/db/store'
import { afterChange } from '@/lib/use-cases/publish'
import { storedTypeReader } from './stored-types'
import { loadBackup } from './transfer/read'

export async function importBackup(
  store: Store,
  path: string,
  progress?: (message: string) => void,
): Promise<string[]> {
  const names = await loadBackup(store, path, { progress })
  await afterChange(store, undefined, storedTypeReader(store.db, progress))
  return names
}
