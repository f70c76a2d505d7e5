import type { Attachments, Contents } from '@/lib/facts'
import type { Inputs } from '@/lib/release/inputs'
import { writeTransfer } from './write-lines'

function attachmentsOf({ unreadable, rebuilds, exportLists }: Contents): Attachments {
  return { unreadable: unreadable.map(({ realPath, ...named }) => named), rebuilds, exportLists }
}

export function writeScan(path: string, contents: Contents): Promise<void> {
  return writeTransfer(path, contents.builds, [{ type: 'scan', ...attachmentsOf(contents) }])
}

/** A scan that also tells the server what was passed over. */
export function writeCandidate(path: string, inputs: Inputs): Promise<void> {
  const { builds, passedOver } = inputs
  return writeTransfer(path, builds, [{ type: 'scan', ...attachmentsOf(inputs), passedOver }])
}
