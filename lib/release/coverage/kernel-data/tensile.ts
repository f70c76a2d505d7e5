import { basename } from 'node:path'
import { distinct, oncePer } from '../../../collections'
import { componentOfFolder, knownComponent } from '../../../rocm/components'
import { compilesAtRunTime } from '../coverage'
import { knowsOwnCode, ownCode, targetsOf } from '../../gpu-code'
import { isBundle } from '../../installing/places'
import { isScripted, isWhole } from '../../installing/presence'
import { satisfying } from '../../installing/relations'
import { lacksCode } from '../../../rocm/runs-on'
import type { Consumer, Member, Stack } from '../../stack'
import { sortedTargets } from '../../../rocm/targets'
import { homesOf, isRedirected } from './surroundings'
import { dataFoldersOf, namesFolders, tensileFilesBelow, tensileFilesIn, type TensileFile } from './tensile-files'
import { ecosystemOf, placementOf } from '../../../ecosystems'

const LOADERS = ['rocblas', 'hipblaslt', 'hipsparselt']

export interface DataFault {
  kind: 'no-data' | 'misplaced' | 'no-index' | 'no-kernels' | 'no-mapping'
  /** Null where it holds for all. */
  processor: string | null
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

const loadersIn = oncePer((stack: Stack) =>
  stack.members.flatMap((member) => {
    const names = member.build.installation?.kernelData?.loaders.find(({ path }) => path === member.file.path)?.names
    if (!names || !mayLoadTensileData(stack, member)) return []
    const folders = dataFoldersOf(stack, member, names)
    return { member, names, folders, found: tensileFilesBelow(stack, folders) }
  }),
)

const dataIn = oncePer((stack: Stack) =>
  oncePer((member: Member): TensileData | null => {
    const loader = loadersIn(stack).find((each) => each.member === member)
    if (!loader) return null
    const { names, folders, found } = loader
    const reached = new Set(loadersIn(stack).flatMap((each) => each.found))
    const stray = tensileFilesIn(stack).filter((each) => !reached.has(each) && belongsTo(stack, each, member))
    const faults = faultsOf(member, found, stray, names)
    const isMisplaced = faults.some(({ kind }) => kind === 'misplaced')
    const isCertain =
      isWhole(stack) &&
      // A library that was given by itself says nothing of what lay beside it.
      placementOf(member.build).unpackaged !== 'file' &&
      !isSplitOff(stack, member) &&
      !hasLinkOutward(stack, member) &&
      !compilesAtRunTime(member) &&
      !isRedirected(stack, names) &&
      !folders.some((folder) => isScripted(stack, folder)) &&
      !(isMisplaced && stray.some((each) => mayBeReached(stack, each, member, names)))
    return { folders, strayFolders: distinct(stray.map(({ folder }) => folder)), faults, isCertain }
  }),
)

/** Null for a library that loads no Tensile data, as a rocBLAS that was built without it, or whose strings were not read. */
export function tensileDataOf(stack: Stack, member: Member): TensileData | null {
  return dataIn(stack)(member)
}

export function hasNoTensileData(stack: Stack, consumer: Consumer): boolean {
  const member = stack.members.find((each) => each === consumer)
  if (!member) return false
  const data = tensileDataOf(stack, member)
  return data !== null && data.isCertain && data.faults.some(({ kind }) => kind === 'no-data')
}

function belongsTo({ fileSystem, componentNames }: Stack, { path }: TensileFile, { component }: Member): boolean {
  const named = componentOfFolder(path, componentNames)
  const holders = fileSystem.holders(path).map(({ build }) => build)
  return named ? named === component : holders.some((build) => build.component === component || isBundle(build))
}

/** The packager keeps its kernels in other packages, and the release holds none of those. */
function isSplitOff(stack: Stack, member: Member): boolean {
  const { manifest, installation, format } = member.build
  const isOwnName = (name: string): boolean => name.toLowerCase().includes(member.component) && !name.includes('.so')
  return (
    (member.file.kpack !== null && !knowsOwnCode(member)) ||
    [...manifest.dependencies, ...(installation?.recommends ?? [])].some(
      (relation) =>
        ecosystemOf(member.build).relations.namesIn(relation).some(isOwnName) &&
        satisfying(stack, relation, format).length === 0,
    )
  )
}

/** Where a link to its files or their folder leads out of the release, what lies there is not known. */
function hasLinkOutward({ fileSystem, componentNames }: Stack, { component }: Member): boolean {
  return [...fileSystem.links.keys()].some(
    (path) =>
      /^(Tensile|Kernels\.so|gfx|library$|[\d.]+$)/.test(basename(path).replace(component, 'library')) &&
      componentOfFolder(`${path}/`, componentNames) === component &&
      !fileSystem.exists(path),
  )
}

/** Its user decides where a separate archive is unpacked, and a distro can add a version to a path that no string shows. */
function mayBeReached(stack: Stack, { path }: TensileFile, member: Member, names: string[]): boolean {
  return (
    stack.fileSystem.holders(path).some(({ build }) => build !== member.build && isBundle(build)) ||
    (!namesFolders(names) &&
      homesOf(stack, member).some(
        (home) => path.startsWith(`${home}/${member.component}/`) && /\/\d[\d.]*\//.test(path),
      ))
  )
}

function faultsOf(member: Member, found: TensileFile[], stray: TensileFile[], names: string[]): DataFault[] {
  if (found.length === 0) return [{ kind: stray.length > 0 ? 'misplaced' : 'no-data', processor: null }]
  const processors = sortedTargets(found.flatMap(({ processor }) => processor ?? []))
  const own = targetsOf(ownCode(member))
  const elsewhere = sortedTargets(stray.flatMap(({ role, processor }) => (role === 'index' && processor) || [])).filter(
    (processor) => own.length === 0 || !lacksCode(own, processor),
  )
  const needsMapping = names.some((name) => name.includes('TensileLiteLibrary'))
  return (processors.length > 0 ? distinct([...processors, ...elsewhere]) : [null]).flatMap((processor) => {
    const kind = faultFor(servingIn(found, processor), servingIn(stray, processor), needsMapping)
    return kind ? { kind, processor } : []
  })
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
