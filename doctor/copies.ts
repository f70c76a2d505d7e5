import { basename } from 'node:path'
import { sonameStem } from '@/lib/rocm/components'
import { elfArchitecture } from '@/ingest/binary/architectures'
import { openLinkedFile } from '@/ingest/binary/host-file'
import { withWorkspace } from '@/ingest/binary/workspace'
import { withFileReader } from '@/ingest/bytes/reader'
import { binaryKindOf } from '@/ingest/formats/binary-files'
import { withOutline } from '@/ingest/formats/image/image-file'
import { binaryName } from '@/lib/facts'
import { inputFault } from '@/ingest/located'
import type { Item } from '@/ingest/formats/system/disk'
import { isRocmLibrary } from './names'
import type { Machine, Place } from './places'

/** One file of a ROCm library in a place, known by its dynamic table alone. */
export interface Copy {
  place: Place
  item: Item
  /** The soname, or else the file name. */
  name: string
  /** Null where the file is damaged. */
  architecture: string | null
  /** Whether its folder gives this file for its soname. */
  isLinked: boolean
}

export interface Survey {
  /** Those that win come first. */
  copies: Copy[]
  /** Links with a versioned name that lead nowhere. */
  dangling: { place: Place; path: string }[]
}

export async function surveyOf({ disk, places }: Machine): Promise<Survey> {
  const survey: Survey = { copies: [], dangling: [] }
  const seen = new Set<string>()
  for (const place of places) {
    const copies: Copy[] = []
    for (const path of disk.list(place.folder).filter(isRocmLibrary)) {
      const item = disk.file(path)
      if (seen.has(item?.path ?? path)) continue
      seen.add(item?.path ?? path)
      if (!item && disk.links.has(path) && !path.endsWith('.so')) survey.dangling.push({ place, path })
      const identity = item && (await identityOf(item))
      if (!identity) continue
      copies.push({
        place,
        item,
        ...identity,
        isLinked: disk.file(`${place.folder}/${identity.name}`)?.path === item.path,
      })
    }
    survey.copies.push(...copies.sort((a, b) => Number(b.isLinked) - Number(a.isLinked)))
  }
  return survey
}

/** Null for what is no library, such as a linker script. */
export async function identityOf({ host, path, stats }: Item): Promise<Pick<Copy, 'name' | 'architecture'> | null> {
  try {
    if (stats.inImage) {
      const [binary] = withOutline(path, stats.inImage).reading?.binaries ?? []
      return binary ? { name: binaryName(binary), architecture: binary.architecture } : null
    }
    return await withFileReader(host, async (file) => {
      if (binaryKindOf(path, file.peek(0, 32)) !== 'host') return null
      const linked = await withWorkspace(async (workspace) => openLinkedFile(path, file, workspace))
      return linked && { name: linked.dynamic.soname ?? basename(path), architecture: elfArchitecture(linked.elf) }
    })
  } catch (error) {
    inputFault(error)
    return { name: basename(path).replace(/(\.so\.\d+)\..*/, '$1'), architecture: null }
  }
}

/**
 * The copy of each soname that a program gets. An environment with a HIP of its own is a whole ROCm, and what lies
 * outside it counts only where it is needed.
 */
export function firstCopies(copies: Copy[]): Copy[] {
  const isInEnvironment = ({ place }: Copy): boolean => ['python', 'conda', 'root'].includes(place.by)
  const isWhole = copies.some(
    (copy) => copy.place.by !== 'root' && isInEnvironment(copy) && sonameStem(copy.name) === 'libamdhip64',
  )
  const chosen = copies.filter(
    (copy) =>
      !['spare', 'bundled'].includes(copy.place.by) &&
      (copy.isLinked || copy.place.by !== 'LD_LIBRARY_PATH') &&
      (!isWhole || isInEnvironment(copy)),
  )
  return chosen.filter((copy) => chosen.find((other) => isSameLibrary(other, copy)) === copy)
}

export function isSameLibrary(a: Pick<Copy, 'name' | 'architecture'>, b: Pick<Copy, 'name' | 'architecture'>): boolean {
  return a.name === b.name && (a.architecture === b.architecture || a.architecture === null || b.architecture === null)
}
