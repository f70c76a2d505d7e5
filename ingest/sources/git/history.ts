import { posix } from 'node:path'
import { isPackageFile } from '@/ingest/formats/solus/documents'
import { isHidden } from '@/ingest/formats/hidden'
import { sha256 } from '@/ingest/formats/inputs'
import { compareText, groupBy } from '@/lib/collections'
import type { Item, Listing } from '../source'
import type { Clone } from './clone'

/** A package's folder at one commit. */
export interface ReportFolder extends Item {
  /** Blob IDs by file name. */
  blobs: Record<string, string>
}

/** The name of the package in a folder, or null for a folder that is not selected. */
type Namer = (folder: string) => string | null

/** A null blob removes the file. */
interface Edit {
  path: string
  blob: string | null
}

const RAW_LOG = ['--first-parent', '--diff-merges=first-parent', '--root', '--raw', '--no-abbrev', '--no-renames']

/**
 * A listing for each commit after `cursor` that changed a selected package, at most `most` of them.
 * Where the branch was rewritten and no longer holds the cursor, the history goes on from its newest commit.
 */
export async function readHistory(
  clone: Clone,
  { tip, cursor, most }: { tip: string; cursor: string | null; most: number },
  nameOf: Namer,
): Promise<Listing<ReportFolder>[]> {
  const isSelected = (path: string): boolean =>
    !isHidden(path) && isPackageFile(posix.basename(path)) && nameOf(posix.dirname(path)) !== null
  let isContinued = cursor === tip
  if (cursor && !isContinued) {
    await clone.eachLine(['rev-list', '--first-parent', tip], (commit) => (isContinued ||= commit === cursor))
  }
  const start = cursor && (isContinued ? cursor : tip)

  const tree = new ReportTree(nameOf)
  if (start) {
    const files: Edit[] = []
    await clone.eachLine(['ls-tree', '-r', start], (line) => {
      const [, blob = '', path] = /^100\d+ blob (\w+)\t(.*)/.exec(line) ?? []
      if (path && isSelected(path)) files.push({ path, blob })
    })
    tree.apply(files)
  }
  const commits: { cursor: string; at: Date; edits: Edit[] }[] = []
  await clone.eachLine(
    ['log', ...RAW_LOG, '--reverse', '--format=%H %ct', start ? `${start}..${tip}` : tip],
    (line) => {
      const [, commit, seconds] = /^(\w+) (\d+)$/.exec(line) ?? []
      if (commit) commits.push({ cursor: commit, at: new Date(Number(seconds) * 1000), edits: [] })
      const [, mode, blob = '', path] = /^:\d+ (\d+) \w+ (\w+) \w\t(.*)/.exec(line) ?? []
      if (path && isSelected(path)) commits.at(-1)?.edits.push({ path, blob: mode?.startsWith('100') ? blob : null })
    },
  )
  const listings = commits
    .filter(({ edits }) => edits.length > 0)
    .map(({ edits, ...commit }) => ({ ...commit, items: tree.apply(edits) }))
    .slice(-most)
  const edition = { date: await newestDate(clone, tip), revisions: {} }
  return [...listings.slice(0, -1), { items: tree.apply([]), ...listings.at(-1), cursor: tip, edition }]
}

/** The tip's own date would go back with a committer's clock. This one does only where commits are taken away. */
async function newestDate(clone: Clone, tip: string): Promise<string | null> {
  let seconds = 0
  await clone.eachLine(
    ['log', '--first-parent', '--format=%ct', tip],
    (line) => (seconds = Math.max(seconds, Number(line))),
  )
  return new Date(seconds * 1000).toJSON()
}

class ReportTree {
  private readonly folders = new Map<string, ReportFolder>()

  constructor(private readonly nameOf: Namer) {}

  /** Gives all the folders as they stand after the edits. */
  apply(edits: Edit[]): ReportFolder[] {
    for (const [file, changes] of groupBy(edits, ({ path }) => posix.dirname(path))) {
      const edited = Object.fromEntries(changes.map(({ path, blob }) => [posix.basename(path), blob]))
      const present = Object.entries({ ...this.folders.get(file)?.blobs, ...edited })
        .filter((entry): entry is [string, string] => entry[1] !== null)
        .sort(([a], [b]) => compareText(a, b))
      const key = `git:${sha256(JSON.stringify([file, present]))}`
      if (present.length === 0) this.folders.delete(file)
      else this.folders.set(file, { key, name: this.nameOf(file) ?? file, file, blobs: Object.fromEntries(present) })
    }
    return [...this.folders.values()]
  }
}
