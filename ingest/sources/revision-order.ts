import type { Ecosystem } from '@/lib/ecosystems/ecosystem'
import type { Revision } from './source'

/** For an index that spells versions as its packages do. */
export function revisionOrderOf({ versions }: Ecosystem): (a: Revision, b: Revision) => number {
  return (a, b) => versions.compare(a.version, b.version)
}
