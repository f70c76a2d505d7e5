// A layer is read once, when it is not yet known which of its files stay, where they end up or who owns them.
import { basename } from 'node:path'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import { InputError } from '@/lib/errors'
import { factSet } from '@/lib/facts/fact-set'
import { reportedLibrary } from '@/lib/facts/reported'
import { isHeader } from '@/lib/facts/header-paths'
import { isRocmName, rocmPrefixOf } from '@/lib/release/installing/places'
import { componentNames } from '@/lib/rocm/components'
import { ByteStream } from '../../archives/byte-stream'
import { entryOnDisk, type FileEntry } from '../../archives/entry'
import { elfArchitecture } from '../../binary/architectures'
import { sectionNamed, type Elf } from '../../binary/elf'
import { definedVersions } from '../../binary/elf-symbols'
import { openLinkedFile, type LinkedFile } from '../../binary/host-file'
import { openedNames } from '../../binary/opened-names'
import { Workspace } from '../../binary/workspace'
import { hasMagic, Reader } from '../../bytes/reader'
import { DebugFiles } from '../../dwarf/debug-files'
import { hasDwarf } from '../../dwarf/sections'
import { checkLimit, LimitError } from '../../limits'
import { binaryKindOf } from '../binary-files'
import { HEAD_BYTES, tellsOfInstallation } from '../installation'
import { mayRedirect, REDIRECTS } from '../installation/kernel-data'
import { MAY_OPEN } from '../installation/python'
import { Payload, type Reading } from '../payload'
import { tensileData } from '../side-file-names'
import { isPackageRecord } from '../system/owners'
import type { ImageFile } from './file-facts'

const LARGEST_TEXT = 2 ** 21
const TELLING = new RegExp([MAY_OPEN.source, ...REDIRECTS].join('|'))
const GPU_SECTIONS = ['.hip_fatbin', '.rocm_kpack_ref', '.llvm.offloading']
const ROCM_WORD = /(^|[/_.-]|lib)(roc(?!k)|hip|hsa|amd(?!64))/i
const KNOWN_NAMES = componentNames({})

export function isOfRocm(name: string): boolean {
  return isRocmName(basename(name), KNOWN_NAMES)
}

export function contentOf({ packed }: ImageFile): Buffer | null {
  return packed === undefined ? null : inflateRawSync(Buffer.from(packed, 'base64'))
}

/** abidw needs files on disk, and would have to read every library that a later layer replaces. */
class UnreadDebugFiles extends DebugFiles {
  readonly remarks: string[] = []

  override async addLibrary(_: string, elf: Elf): Promise<void> {
    if (hasDwarf(elf)) this.remarks.push('DWARF in an image is not read.')
  }

  override async addDetached(): Promise<void> {}
}

export async function readImageFile(entry: FileEntry, workspace: Workspace): Promise<ImageFile> {
  const { size, mode = 0o644, owner } = entry
  workspace.budget.renew()
  return { size, packedSize: size, mode, isRoots: !owner?.uid && !owner?.gid, ...(await readContent(entry, workspace)) }
}

async function readContent(entry: FileEntry, workspace: Workspace): Promise<Partial<ImageFile>> {
  const { path, size } = entry
  const stream = new ByteStream(entry.content)
  const head = await stream.peek(HEAD_BYTES)
  const rest = { ...entry, content: stream.rest() }
  const kind = binaryKindOf(path, head)
  if (tensileData(path) || path.endsWith('.a') || (kind && kind !== 'host'))
    return { reading: await readingOf(rest, workspace) }
  if (kind) return readHost(path, await workspace.entrySpool.hold(rest.content, size, path), workspace).catch(asDamage)
  const tells = size <= LARGEST_TEXT && tellsOfInstallation(path, head)
  const isModule = path.endsWith('.py') && !hasMagic(head, '#!')
  const isKept = isHeader(path) || isPackageRecord(path) || path.startsWith('etc/ld') || (tells && !isModule)
  if (!isKept && !tells && !mayRedirect(entry, head)) return {}
  checkLimit('textBytes', size)
  const chunks: Buffer[] = []
  for await (const chunk of rest.content) chunks.push(chunk)
  const content = Buffer.concat(chunks)
  // An environment has a gigabyte of modules, of which few open a library or send a loader elsewhere.
  if (!isKept && !TELLING.test(content.toString('latin1'))) return {}
  return { packed: deflateRawSync(content, { level: 1, memLevel: 5 }).toString('base64') }
}

function asDamage(error: unknown): Pick<ImageFile, 'damage'> {
  if (!(error instanceof InputError) || error instanceof LimitError) throw error
  return { damage: error.message }
}

async function readingOf(entry: FileEntry, workspace: Workspace): Promise<Reading> {
  const debugFiles = new UnreadDebugFiles()
  const payload = new Payload(workspace, debugFiles)
  await payload.addUnsampled(entry)
  const reading = payload.reading()
  return { ...reading, unread: [...reading.unread, ...debugFiles.remarks] }
}

async function readHost(path: string, file: Reader, workspace: Workspace): Promise<Partial<ImageFile>> {
  const linked = openLinkedFile(path, file, workspace)
  if (!linked) return {}
  const { kind, elf, dynamic } = linked
  const read = (): Promise<Reading> => readingOf(entryOnDisk(path, file), workspace)
  if (kind === 'program') return { reading: await read(), namesLibraryPath: holds(elf, '.rodata', 'LD_LIBRARY_PATH') }
  const library = {
    name: dynamic.soname ?? basename(path),
    architecture: elfArchitecture(elf),
    needed: dynamic.needed,
    runpath: dynamic.runpath,
    isRunpathInherited: dynamic.isRunpathInherited,
    symbolVersions: [...definedVersions(elf, workspace.budget)].map(([, { name }]) => name),
  }
  return mayBeOfRocm(path, linked) ? { library, reading: await read() } : { library }
}

function mayBeOfRocm(path: string, { elf, dynamic }: LinkedFile): boolean {
  return (
    ROCM_WORD.test(path) ||
    rocmPrefixOf(path) !== null ||
    [dynamic.soname ?? path, ...dynamic.needed].some(isOfRocm) ||
    elf.sections.some(({ name }) => GPU_SECTIONS.includes(name)) ||
    (holds(elf, '.dynstr', 'dlopen\0') && openedNames(elf).some(isOfRocm))
  )
}

const CHUNK_BYTES = 2 ** 20

function holds(elf: Elf, section: string, text: string): boolean {
  const bytes = sectionNamed(elf, section)
  for (let start = 0; bytes && start < bytes.size; start += CHUNK_BYTES)
    if (bytes.peek(start, CHUNK_BYTES + text.length).includes(text)) return true
  return false
}

/** A file was read under its name in the layer, which a link or a hard link makes another. */
function readingAt(path: string, { binaries, sideFiles, defects, kernelData, ...rest }: Reading): Reading {
  const moved = <T extends { path: string }>(items: T[]): T[] => items.map((item) => ({ ...item, path }))
  const { indexes, loaders, registered, packed } = kernelData
  return {
    ...rest,
    binaries: moved(binaries),
    sideFiles: sideFiles.map((side) => ({ ...side, file: { ...side.file, ...tensileData(path), path } })),
    defects: moved(defects),
    kernelData: {
      ...kernelData,
      indexes: moved(indexes ?? []),
      loaders: moved(loaders),
      registered: moved(registered),
      packed: moved(packed),
    },
  }
}

/** What to give a `Visit` for a file. Of one that is not judged, only the name and the size count. */
export function replay(path: string, file: ImageFile, isJudged: boolean): [FileEntry, Reading[]?] {
  const { size, packedSize, mode, reading } = file
  const content = isJudged ? contentOf(file) : null
  const chunks = Reader.ofBuffer(content ?? Buffer.alloc(0)).chunks()
  const entry = { kind: 'file' as const, path, size, packedSize, mode: isJudged ? mode : undefined, content: chunks }
  return content ? [entry] : [entry, isJudged && reading ? [readingAt(path, reading)] : []]
}

/** For one who follows a chain through the base system: a library that was only outlined, as a binary without symbols. */
export function withOutline(path: string, file: ImageFile): ImageFile {
  if (file.damage) throw new InputError(file.damage)
  if (file.reading || !file.library) return file
  const { name: soname, ...outline } = file.library
  const knows = { exports: false, weakSymbols: false, symbolVersions: false, gpuCode: true }
  const binaries = [reportedLibrary({ ...outline, path, soname, exports: factSet([]), knows })]
  const nothing = new Payload(new Workspace(false), new DebugFiles()).reading()
  return { ...file, reading: { ...nothing, binaries } }
}
