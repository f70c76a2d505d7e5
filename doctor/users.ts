// The binaries of a Python environment or an application's folder that hold GPU code or load ROCm.
import { basename } from 'node:path'
import { sectionNamed } from '@/ingest/binary/elf'
import { openLinkedFile } from '@/ingest/binary/host-file'
import { openedNames } from '@/ingest/binary/opened-names'
import { withWorkspace } from '@/ingest/binary/workspace'
import { withFileReader } from '@/ingest/bytes/reader'
import { binaryKindOf } from '@/ingest/formats/binary-files'
import { withOutline } from '@/ingest/formats/image/image-file'
import { CACHE } from '@/ingest/formats/image/packages'
import { sideFileTarget } from '@/ingest/formats/side-file-names'
import { isBelow, type Disk, type Item } from '@/ingest/formats/system/disk'
import { inputFault } from '@/ingest/located'
import { closure, distinct, groupBy } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import { binaryName } from '@/lib/facts'
import { parentOf } from '@/lib/release/installing/file-system'
import { processorsOf } from '@/lib/rocm/targets'
import { isGivenByHost } from './app'
import { isRocmLibrary } from './names'
import { withFoldersOf, type Machine } from './places'

/** An environment has a hundred thousand of these, and their names save a look at each. */
const NO_BINARY =
  /^(\.git|__pycache__|include|conda-meta)$|\.(py[ci]?|c?u?h|hpp|cpp|txt|json|md|ya?ml|dat|co|hsaco|aks2|dist-info)$/
const GPU_SECTIONS = ['.hip_fatbin', '.rocm_kpack_ref', '.llvm.offloading']
const NAMED_FOR_ROCM = /hip|roc(?!k)|amd(?!64)|gfx/i

/** What the headers and the dynamic table tell, which is cheap to read. */
interface Glance {
  item: Item
  name: string
  needed: string[]
  usesRocm: boolean
  /** It calls `dlopen`, and names a library of ROCm's. */
  mayOpenRocm?: boolean
}

export interface Users {
  /** With the folders in which the applications keep ROCm. */
  machine: Machine
  /** They hold GPU code, or call ROCm themselves. */
  direct: Item[]
  /** They only name ROCm for `dlopen`, and may well run without it. */
  openers: Item[]
  /** They load those, and nothing loads them. Their run paths may be what finds ROCm. */
  tops: Item[]
  notChecked: string[]
}

/** `gpus` are the processors that will be asked about. */
export async function usersOn(given: Machine, gpus: string[], progress: (message: string) => void): Promise<Users> {
  const seen = new Set<string>()
  const files = given.applications.flatMap((folder) => [...filesBelow(given.disk, folder, folder, seen)])
  const machine = withFoldersOf(
    given,
    files.map(({ path }) => path),
  )
  // Which copy of ROCm's own libraries counts is decided by their places.
  const placed = new Set(machine.places.flatMap(({ folder, by }) => (by === 'bundled' ? [] : folder)))
  const candidates = files.filter(({ path }) => !isRocmLibrary(path) || !placed.has(parentOf(path)))
  const glances: Glance[] = []
  const notChecked: string[] = []
  for (const item of candidates) {
    const name = basename(item.path)
    progress(`Looking at ${name}`)
    try {
      glances.push(...(await glanceAt(item)))
    } catch (error) {
      const cause = inputFault(error)
      if (NAMED_FOR_ROCM.test(name)) glances.push({ item, name, needed: [], usesRocm: true })
      else notChecked.push(`/${item.path}, which cannot be read: ${cause}.`)
    }
  }
  const direct = forGpus(
    glances.filter(({ usesRocm }) => usesRocm),
    gpus,
  )
  const openers = glances.filter(({ usesRocm, mayOpenRocm }) => mayOpenRocm && !usesRocm)
  const askers = groupBy(
    glances.flatMap((glance) => glance.needed.map((name) => ({ name, glance }))),
    ({ name }) => name,
  )
  const askersOf = ({ name, item }: Glance): Glance[] =>
    distinct([name, basename(item.path)]).flatMap((each) => askers.get(each)?.map(({ glance }) => glance) ?? [])
  const tops = [...closure([...direct, ...openers], askersOf)].filter((glance) => askersOf(glance).length === 0)
  const items = (some: Glance[]): Item[] => some.map(({ item }) => item)
  return { machine, direct: items(direct), openers: items(openers), tops: items(tops), notChecked }
}

/** A link to a folder is followed only within `top`. Conda's first environment holds the others, and a cache. */
function* filesBelow(disk: Disk, folder: string, top: string, seen: Set<string>): Generator<Item> {
  const isConda = disk.folder(`${folder}/conda-meta`) !== null
  for (const path of disk.list(folder)) {
    const name = basename(path)
    const item = NO_BINARY.test(name) || (isConda && ['envs', 'pkgs'].includes(name)) ? null : disk.find(path)
    if (!item || seen.has(item.path) || (top === '' && CACHE.test(`${item.path}/`))) continue
    if (item.stats.isDirectory() && !isBelow(item.path, top)) continue
    seen.add(item.path)
    if (item.stats.isDirectory()) yield* filesBelow(disk, item.path, top, seen)
    else if (item.stats.isFile()) yield item
  }
}

async function glanceAt(item: Item): Promise<Glance[]> {
  const { path, host, stats } = item
  if (stats.inImage) {
    if (stats.inImage.damage) throw new InputError(stats.inImage.damage)
    return (withOutline(path, stats.inImage).reading?.binaries ?? []).map((binary) => {
      const { needed, targets, kpack, imports, opens } = binary
      const usesRocm = targets.length > 0 || kpack !== null || needed.some(isRocmLibrary)
      return {
        item,
        name: binaryName(binary),
        needed,
        usesRocm: usesRocm || imports.names().some(isGivenByHost),
        mayOpenRocm: opens.some(isRocmLibrary),
      }
    })
  }
  return withFileReader(host, async (file) => {
    const linked =
      binaryKindOf(path, file.peek(0, 32)) === 'host' &&
      (await withWorkspace(async (workspace) => openLinkedFile(path, file, workspace)))
    if (!linked) return []
    const { elf, dynamic } = linked
    const strings = sectionNamed(elf, '.dynstr')
    const names = strings?.peek(0, strings.size).toString('latin1').split('\0') ?? []
    const usesRocm =
      dynamic.needed.some(isRocmLibrary) ||
      elf.sections.some(({ name }) => GPU_SECTIONS.includes(name)) ||
      names.some(isGivenByHost)
    const mayOpenRocm =
      !usesRocm && names.some((name) => /dlm?open$/.test(name)) && openedNames(elf).some(isRocmLibrary)
    return [{ item, name: dynamic.soname ?? basename(path), needed: dynamic.needed, usesRocm, mayOpenRocm }]
  })
}

/** Of plug-ins whose paths differ only in a target, a program opens the one for its GPU. */
function forGpus(users: Glance[], gpus: string[]): Glance[] {
  const siblings = groupBy(users, ({ item }) => item.path.replaceAll(/gfx[\da-f-]+(generic)?/g, 'gfx'))
  return [...siblings.values()].flatMap((same) => {
    const fitting = same.filter(({ item }) =>
      processorsOf(sideFileTarget(item.path) ?? '').some((processor) => gpus.includes(processor)),
    )
    return fitting.length > 0 ? fitting : same
  })
}
