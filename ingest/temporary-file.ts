import { randomUUID } from 'node:crypto'
import { closeSync, openSync, unlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Gives the descriptor of a new file. It is unlinked at once, so that not even a killed process leaves it behind. */
export function openTemporaryFile(): number {
  const path = join(tmpdir(), `rocm-health-${randomUUID()}`)
  const descriptor = openSync(path, 'wx+', 0o600)
  unlinkSync(path)
  return descriptor
}

export async function withTemporaryFile<T>(use: (path: string) => Promise<T>): Promise<T> {
  const descriptor = openTemporaryFile()
  try {
    return await use(`/dev/fd/${descriptor}`)
  } finally {
    closeSync(descriptor)
  }
}
