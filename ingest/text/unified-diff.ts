import { isFileHeader, isMailSignature, nextFilled, readHunk, type Hunk } from './hunks'

export interface FileDiff {
  /** The number of its first line in the diff. */
  line: number
  /** As the diff spells them, with any `a/` and `b/`. Null where the file does not exist on that side. */
  oldPath: string | null
  newPath: string | null
  /** Only git says so: in other diffs, two paths are two trees' names for one file. */
  move: 'rename' | 'copy' | null
  hunks: Hunk[]
  /** The lines after `GIT binary patch`, or `omitted` where the diff only says that the file changed. */
  binary: string[] | 'omitted' | null
  /** The git object ID of the old file, which may be abbreviated. */
  oldBlob: string | null
  /** The number of a line that looks like a change, and that no hunk's header counts. */
  strayLine: number | null
}

/** Finds the diffs of `diff -u`, git, Subversion and Phabricator in text, and passes over what is around them. */
export function parseUnifiedDiff(lines: string[]): FileDiff[] {
  const files: FileDiff[] = []
  /** The file that a `diff --git` or `Index:` line announced, until its contents start. */
  let announced: FileDiff | null = null
  const open = (index: number, oldPath: string | null, newPath: string | null): FileDiff => {
    const file = { line: index + 1, oldPath, newPath, move: null, hunks: [], binary: null, oldBlob: null }
    return files[files.push({ ...file, strayLine: null }) - 1] as FileDiff
  }

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string
    const git = /^diff --git (\S+) (\S+)$/.exec(line)
    const binary = /^Binary files (\S+) and (\S+) differ$/.exec(line)
    if (git) {
      announced = open(index, pathIn(git[1]), pathIn(git[2]))
    } else if (line.startsWith('diff ')) {
      if (announced?.binary !== 'omitted') announced = null
    } else if (line.startsWith('Index: ')) {
      const path = pathIn(line.slice('Index: '.length))
      // Nothing follows the name of a binary file.
      announced = Object.assign(open(index, path, path), { binary: 'omitted' as const })
    } else if (binary) {
      ;(announced ?? open(index, pathIn(binary[1]), pathIn(binary[2]))).binary = 'omitted'
      announced = null
    } else if (isFileHeader(lines, index)) {
      const second = nextFilled(lines, index + 1)
      const paths = { oldPath: pathIn(line.slice(4)), newPath: pathIn(lines[second]?.slice(4)) }
      const file = Object.assign(announced ?? open(index, null, null), paths, { binary: null })
      index = addHunks(file, lines, second + 1) - 1
      announced = null
    } else if (announced && line === 'GIT binary patch') {
      const start = index + 1
      while (/^((literal|delta) \d+|[A-Za-z]\S{5,}|)$/.test(lines[index + 1] ?? '-')) index++
      announced.binary = lines.slice(start, index + 1).filter(Boolean)
      announced = null
    } else if (announced) {
      readGitHeader(announced, line)
    }
  }
  return files
}

/** A tab starts a date or a revision. */
function pathIn(header = ''): string | null {
  if (/^\/dev\/null\b|\t\((nonexistent|revision 0)\)$|\t1970-01-01 /.test(header)) return null
  return header.replace(/(\t| \d{4}-\d\d-\d\d ).*/, '').trimEnd()
}

function readGitHeader(file: FileDiff, line: string): void {
  if (line.startsWith('new file mode ')) file.oldPath = null
  if (line.startsWith('deleted file mode ')) file.newPath = null
  if (line.startsWith('rename from ')) file.move = 'rename'
  if (line.startsWith('copy from ')) file.move = 'copy'
  file.oldBlob = /^index ([0-9a-f]+)\.\./.exec(line)?.[1] ?? file.oldBlob
}

/** Returns the index of the line after the last hunk. */
function addHunks(file: FileDiff, lines: string[], start: number): number {
  let index = nextFilled(lines, start)
  for (let hunk = readHunk(lines, index); hunk; hunk = readHunk(lines, index)) {
    file.hunks.push(hunk)
    index = nextFilled(lines, hunk.end)
    if (lines[index]?.startsWith('\\')) index = nextFilled(lines, index + 1)
  }
  const next = lines[index] ?? ''
  const isStray = /^[-+@]/.test(next) && !isFileHeader(lines, index) && !isMailSignature(next)
  if (isStray || file.hunks.length === 0) file.strayLine = Math.min(index + 1, lines.length)
  return index
}
