import { randomUUID } from 'node:crypto'
import { closeSync, openSync, unlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** The file is unlinked at once and reached through its descriptor, so that not even a killed worker leaves it behind. */
export async function withTemporaryFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const name = join(tmpdir(), `rocm-health-${randomUUID()}`)
  const descriptor = openSync(name, 'wx+', 0o600)
  unlinkSync(name)
  try {
    return await use(`/dev/fd/${descriptor}`)
  } finally {
    closeSync(descriptor)
  }
}
