import { basename } from 'node:path'
import { distinct } from '../../../collections'
import { ecosystemOf, placementOf } from '../../../ecosystems'
import { derived } from '../../../memo'
import { componentOfFolder, knownComponent } from '../../../rocm/components'
import { lacksCode } from '../../../rocm/runs-on'
import { sortedTargets } from '../../../rocm/targets'
import { whyPathAbsent } from '../../absence'
import { isMember, type Consumer, type Member } from '../../binaries'
import { knowsOwnCode, ownCode, targetsOf } from '../../gpu-code'
import { holdersOf, linksOf, pathExists } from '../../installing/file-system'
import { isBundle } from '../../installing/places'
import { isScripted } from '../../installing/presence'
import { satisfying } from '../../installing/relations'
import { gathered, membersIn, type Stack } from '../../stack'
import { compilesAtRunTime } from '../coverage'
import { homesOf, isRedirected } from './surroundings'
import {
  absentShards,
  dataFoldersOf,
  deletedCodeOf,
  namesFolders,
  tensileFilesBelow,
  tensileFilesIn,
  type TensileFile,
} from './tensile-files'

const LOADERS = ['rocblas', 'hipblaslt', 'hipsparselt']

export interface DataFault {
  kind: 'no-data' | 'misplaced' | 'no-index' | 'no-kernels' | 'no-mapping' | 'no-shard'
  /** Null where it holds for all. */
  processor: string | null
  /** The files that its index names, and that are absent. */
  absent?: string[]
}

export interface TensileData {
  /** Where the library looks. */
  folders: string[]
  /** The folders with data of its own in which it does not look. */
  strayFolders: string[]
  faults: DataFault[]
  /** Whether nothing outside the evidence could mend the faults. */
  isCertain: boolean
}

export function mayLoadTensileData({ componentNames }: Stack, { isLibrary, name }: Member): boolean {
  return isLibrary && LOADERS.includes(knownComponent(name, componentNames) ?? '')
}

const loaderLibraries = gathered((stack, build) =>
  membersIn(stack, build).filter((each) => mayLoadTensileData(stack, each)),
)

const loadersIn = derived((stack: Stack) =>
  loaderLibraries(stack).flatMap((member) => {
    const names = member.build.installation?.kernelData?.loaders.find(({ path }) => path === member.file.path)?.names
    if (!names) return []
    const folders = dataFoldersOf(stack, member, names)
    return { member, names, folders, found: tensileFilesBelow(stack, folders) }
  }),
)

/** Null for a library that loads no Tensile data, as a rocBLAS that was built without it, or whose strings were not read. */
export const tensileDataOf = derived((stack: Stack, member: Member): TensileData | null => {
  const loader = loadersIn(stack).find((each) => each.member === member)
  if (!loader) return null
  const { names, folders, found } = loader
  const reached = new Set(loadersIn(stack).flatMap((each) => each.found))
  const stray = tensileFilesIn(stack).filter((each) => !reached.has(each) && belongsTo(stack, each, member))
  const faults = faultsOf(stack, member, found, stray, names)
  const isMisplaced = faults.some(({ kind }) => kind === 'misplaced')
  const isCertain =
    whyPathAbsent(stack) === 'absent' &&
    // A library that was given by itself says nothing of what lay beside it.
    placementOf(member.build).unpackaged !== 'file' &&
    !isSplitOff(stack, member) &&
    !hasLinkOutward(stack, member) &&
    !compilesAtRunTime(member) &&
    !isRedirected(stack, names) &&
    !folders.some((folder) => isScripted(stack, folder)) &&
    !(isMisplaced && stray.some((each) => mayBeReached(stack, each, member, names)))
  return { folders, strayFolders: distinct(stray.map(({ folder }) => folder)), faults, isCertain }
})

export function hasNoTensileData(stack: Stack, consumer: Consumer): boolean {
  const data = isMember(consumer) && mayLoadTensileData(stack, consumer) ? tensileDataOf(stack, consumer) : null
  return data !== null && data.isCertain && data.faults.some(({ kind }) => kind === 'no-data')
}

function belongsTo(stack: Stack, { path }: TensileFile, { component }: Member): boolean {
  const named = componentOfFolder(path, stack.componentNames)
  const holders = holdersOf(stack, path).map(({ build }) => build)
  return named ? named === component : holders.some((build) => build.component === component || isBundle(build))
}

/** The packager keeps its kernels in other packages, and the release holds none of those. */
function isSplitOff(stack: Stack, member: Member): boolean {
  const { manifest, installation } = member.build
  const isOwnName = (name: string): boolean => name.toLowerCase().includes(member.component) && !name.includes('.so')
  return (
    (member.file.kpack !== null && !knowsOwnCode(member)) ||
    [...manifest.dependencies, ...(installation?.recommends ?? [])].some(
      (relation) =>
        ecosystemOf(member.build).relations.namesIn(relation).some(isOwnName) &&
        satisfying(stack, relation, member.build).length === 0,
    )
  )
}

const linksInLoaderFolders = gathered(({ componentNames }, build) =>
  linksOf(build).filter(({ path }) => LOADERS.includes(componentOfFolder(`${path}/`, componentNames) ?? '')),
)

/** Where a link to its files or their folder leads out of the release, what lies there is not known. */
function hasLinkOutward(stack: Stack, { component }: Member): boolean {
  return linksInLoaderFolders(stack).some(
    ({ path }) =>
      /^(Tensile|Kernels\.so|gfx|library$|[\d.]+$)/.test(basename(path).replace(component, 'library')) &&
      componentOfFolder(`${path}/`, stack.componentNames) === component &&
      !pathExists(stack, path),
  )
}

/** Its user decides where a separate archive is unpacked, and a distro can add a version to a path that no string shows. */
function mayBeReached(stack: Stack, { path }: TensileFile, member: Member, names: string[]): boolean {
  return (
    holdersOf(stack, path).some(({ build }) => build !== member.build && isBundle(build)) ||
    (!namesFolders(names) &&
      homesOf(stack, member).some(
        (home) => path.startsWith(`${home}/${member.component}/`) && /\/\d[\d.]*\//.test(path),
      ))
  )
}

function faultsOf(
  stack: Stack,
  member: Member,
  found: TensileFile[],
  stray: TensileFile[],
  names: string[],
): DataFault[] {
  if (found.length === 0) return [{ kind: stray.length > 0 ? 'misplaced' : 'no-data', processor: null }]
  const processors = sortedTargets(found.flatMap(({ processor }) => processor ?? []))
  const own = targetsOf(ownCode(member))
  const elsewhere = sortedTargets(stray.flatMap(({ role, processor }) => (role === 'index' && processor) || [])).filter(
    (processor) => own.length === 0 || !lacksCode(own, processor),
  )
  const needsMapping = names.some((name) => name.includes('TensileLiteLibrary'))
  return (processors.length > 0 ? distinct([...processors, ...elsewhere]) : [null]).flatMap(
    (processor): DataFault | [] => {
      const serving = servingIn(found, processor)
      const kind = faultFor(serving, servingIn(stray, processor), needsMapping)
      if (kind) return { kind, processor }
      const indexes = serving.filter((file) => file.role === 'index' && file.processor === processor)
      const common = serving.filter((file) => file.role === 'index' && file.processor === null)
      const absent = [
        ...indexes.flatMap((index) => absentShards(stack, index, found, serving)),
        ...common.flatMap((index) => deletedCodeOf(stack, index, processor)),
      ]
      return absent.length > 0 ? { kind: 'no-shard', processor, absent } : []
    },
  )
}

function servingIn(files: TensileFile[], wanted: string | null): TensileFile[] {
  const serves = (processor: string | null): boolean =>
    processor === null ||
    wanted === null ||
    !lacksCode([processor], wanted) ||
    // Generic code is loaded through the index of each processor that it runs on.
    !lacksCode([wanted], processor)
  const serving = new Set(distinct(files.map(({ processor }) => processor)).filter(serves))
  return files.filter(({ processor }) => serving.has(processor))
}

function faultFor(files: TensileFile[], stray: TensileFile[], needsMapping: boolean): DataFault['kind'] | null {
  const having = (wanted: TensileFile['role']): TensileFile[] => files.filter(({ role }) => role === wanted)
  const indexes = having('index')
  if (indexes.length === 0) return stray.some(({ role }) => role === 'index') ? 'misplaced' : 'no-index'
  // A processor's own shards have their kernels neither in Kernels.so nor in the fallback files.
  const isTuned = ({ path }: TensileFile): boolean => /^Tensile(?!.*fallback)/.test(basename(path))
  const hasShards = having('shard').some((file) => file.processor !== null && isTuned(file))
  if (!having('code').some((file) => !hasShards || isTuned(file))) return 'no-kernels'
  const isLazy = indexes.some(({ path }) => /_lazy_[^/]*\.dat/.test(basename(path)))
  return needsMapping && isLazy && having('mapping').length === 0 ? 'no-mapping' : null
}
