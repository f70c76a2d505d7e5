// The runtime that a binary resolves to, and what each of its parts does: by its bytes, or else by the table.
import { oncePer } from '../../collections'
import { ECOSYSTEMS, ecosystemOf } from '../../ecosystems'
import { unmanaged } from '../../ecosystems/unmanaged'
import type { RuntimeFacts } from '../../facts'
import { derived } from '../../memo'
import { KNOWN_RUNTIMES, RUNTIME_STEMS, SECOND_ISA, type KnownRuntime } from '../../rocm/runtimes'
import { isMember, type Consumer, type Member } from '../binaries'
import { allCode } from '../gpu-code'
import { loadOf } from '../loading/graph'
import { compareRocmVersions, rocmVersionOf } from '../rocm-version'
import type { Stack } from '../stack'

/** These build or load GPU code on demand, so their absence hides nothing about a target. */
export const RUNTIME_COMPONENTS = new Set(
  'hip rocr-runtime comgr hsakmt rocm-smi amdsmi rocm-core roctracer rocprofiler-register rocprofiler-sdk aqlprofile'.split(
    ' ',
  ),
)

export function isRuntime(member: Consumer): boolean {
  return RUNTIME_COMPONENTS.has(member.component) && allCode(member).length === 0
}

export const BASES = ['bytes', 'table', 'unknown'] as const

/** An answer about one library, which is null where neither its bytes nor the table give it. */
export interface Known<T> {
  value: T | null
  library: string
  basis: (typeof BASES)[number]
  /** What the table rests on. */
  source?: string
}

export type Runtime = Record<'hip' | 'comgr' | 'rocr', Member | undefined>

export const runtimeOf = derived(
  (stack: Stack, binary: Consumer): Runtime => {
    const loaded = [...(isMember(binary) ? [binary] : []), ...loadOf(stack, binary).libraries]
    const part = (name: keyof Runtime): Member | undefined => loaded.find(({ stem }) => stem === RUNTIME_STEMS[name])
    return { hip: part('hip'), comgr: part('comgr'), rocr: part('rocr') }
  },
  (a, b) => a.hip === b.hip && a.comgr === b.comgr && a.rocr === b.rocr,
)

const rowsFor = oncePer(({ build }: Consumer): KnownRuntime[] =>
  KNOWN_RUNTIMES.filter(({ ecosystem, package: name, isNameTelling, from, before }) => {
    const own = ecosystemOf(build)
    const { compare } = (ECOSYSTEMS.find((each) => each.name === ecosystem) ?? own).versions
    return (
      (own.name === ecosystem || (own === unmanaged && isNameTelling)) &&
      name.test(build.name) &&
      build.version !== '' &&
      (!from || compare(build.version, from) >= 0) &&
      (!before || compare(build.version, before) < 0)
    )
  }),
)

/** A stub names no GPU, and says nothing of the runtime that it stands for. */
function factsOf({ file }: Consumer): RuntimeFacts | undefined {
  return file.kind === 'library' && file.runtime?.targets[0] ? file.runtime : undefined
}

/** The first version of the facts of GPU code that has a runtime's marks. */
const MARKS_SINCE = 4

/** Undefined where no scanner looked for them. */
function marksOf({ file, build }: Consumer): RuntimeFacts['marks'] | undefined {
  const wasSearched = file.knows.gpuCode && (build.versions['gpu-code'] ?? 0) >= MARKS_SINCE
  return (file.kind === 'library' ? file.runtime?.marks : undefined) ?? (wasSearched ? [] : undefined)
}

function byBytes<T>({ name }: Consumer, value: T): Known<T> {
  return { value, library: name, basis: 'bytes' }
}

function byTable<T>({ name }: Consumer, value: T | undefined, source = ''): Known<T> {
  return value === undefined
    ? { value: null, library: name, basis: 'unknown' }
    : { value, library: name, basis: 'table', source }
}

export function gpusKnownTo(library: Consumer): Known<string[]> {
  const facts = factsOf(library)
  const row = rowsFor(library).find(({ gpus }) => gpus)
  return facts ? byBytes(library, facts.targets) : byTable(library, row?.gpus, row?.source)
}

/** Another compiler can leave no mark of the patch, so the table outweighs a mark's absence. */
function fallbackIn(library: Consumer): Known<boolean> {
  const isMarked = marksOf(library)?.includes('fallback')
  const row = rowsFor(library).find(({ hasFallback }) => hasFallback !== undefined)
  return isMarked || (isMarked === false && !row?.hasFallback)
    ? byBytes(library, isMarked)
    : byTable(library, row?.hasFallback, row?.source)
}

/** The baseline's bytes showed the fallback and these do not, so only the table still vouches for it. */
export function lostFallbackMark(before: Consumer, after: Consumer): boolean {
  const was = fallbackIn(before)
  const isUnmarked = marksOf(after)?.includes('fallback') === false
  return was.basis === 'bytes' && was.value === true && isUnmarked && fallbackIn(after).value === true
}

/** HIP picks a bundle's code itself, or in later releases leaves that to comgr. */
export function loaderFallback(hip: Member, comgr: Member | undefined): Known<boolean> {
  return [hip, comgr].flatMap((part) => (part ? fallbackIn(part) : [])).find(({ value }) => value) ?? fallbackIn(hip)
}

/** Every part must have the fallback. The first that lacks it decides, or else the one of which the least is known. */
export function fallbackFor({ hip, comgr, rocr }: Runtime, dataLoader: Consumer | null): Known<boolean> | null {
  if (!hip) return null
  const loader = loaderFallback(hip, comgr)
  const parts: Known<boolean>[] = [
    loader,
    rocr ? fallbackIn(rocr) : { value: null, library: RUNTIME_STEMS.rocr, basis: 'unknown' },
  ]
  if (dataLoader)
    parts.push(
      dataLoader.stem === RUNTIME_STEMS.rocblas
        ? fallbackIn(dataLoader)
        : byTable(dataLoader, false, 'only rocBLAS is known to be patched'),
    )
  return (
    parts.find(({ value }) => value === false) ??
    parts.find(({ basis }) => basis === 'unknown') ??
    parts.find(({ basis }) => basis === 'table') ??
    loader
  )
}

/** Whether HIP passes over every GPU that has a generic target, as all but a few old and Instinct ones do. */
export function findsNoGpu({ hip, rocr }: Runtime): Known<true> | null {
  if (!hip || !rocr) return null
  const [ofHip, ofRocr] = [hip, rocr].map(factsOf)
  const isAt = ({ build }: Member, version: string): number => {
    const own = rocmVersionOf(build)
    return own ? compareRocmVersions(own, version) : NaN
  }
  const takesOne = ofHip?.marks.includes('single-isa') ?? isAt(hip, SECOND_ISA.hipThrough) <= 0
  const showsTwo = ofRocr?.targets.includes(SECOND_ISA.target)
  if (!takesOne || !(showsTwo || isAt(rocr, SECOND_ISA.rocrFrom) >= 0)) return null
  return ofHip && showsTwo ? byBytes(hip, true) : byTable(hip, true, 'Debian bug 1118618')
}

/** The sentence that says where an answer comes from. */
export function basisInWords({ basis, source }: Pick<Known<unknown>, 'basis' | 'source'>): string {
  if (basis === 'unknown') return 'Neither its bytes nor the table of known runtimes tell.'
  return basis === 'bytes' ? 'That is read from its bytes.' : `That is from the table of known runtimes (${source}).`
}
