import { hash } from 'node:crypto'
import { packageComponent } from '@/lib/rocm/components'
import { factSet } from '@/lib/facts/fact-set'
import { binaryName, emptyContents } from '@/lib/facts'
import type { Binary, Build, Export, Import, Kernel, Library, Program, SideCode, TargetCode } from '@/lib/facts'
import { policyFor, type Policy } from '@/lib/policy'
import { reportedBuild } from '@/lib/facts/reported'
import type { ReleaseFacts } from '@/lib/release/stack'
import { toStored } from '@/lib/facts/stored'
import { assess } from '@/lib/verdict/assess'

type Named<T> = string | (Partial<T> & { name: string })

function fields<T>(item: Named<T>) {
  if (typeof item !== 'string') return item
  const [name = '', version] = item.split('@')
  return (version ? { name, version } : { name }) as Partial<T> & { name: string }
}

export function code(target: string, kernels: Named<Kernel>[] = ['scale'], more: Partial<TargetCode> = {}): TargetCode {
  const usual = { layout: '0:8:global_buffer', wavefrontSize: 64, vgprs: 8, spills: 0, scratchBytes: 0, ldsBytes: 0 }
  const set = factSet(kernels.map((kernel): Kernel => ({ ...usual, ...fields(kernel) })))
  return {
    target,
    codeObjects: 1,
    codeObjectVersions: [5],
    compressedBundleVersions: [],
    bytes: 4096,
    kernels: set,
    ...more,
  }
}

export interface LibraryOptions extends Partial<Omit<Library, 'exports' | 'imports' | 'targets'>> {
  exports?: Named<Export>[]
  imports?: Named<Import>[]
  targets?: (string | TargetCode)[]
}

/** The facts of a measured library. A symbol is `name`, `name@version` or an object. */
export function library(
  soname: string,
  { exports = [], imports = [], targets = [], ...more }: LibraryOptions = {},
): Library {
  const usual = {
    version: null,
    isDefault: true,
    binding: 'global',
    type: 'function',
    size: 16,
    optional: false,
    demangled: false,
  } as const
  const held = targets.map((target) => (typeof target === 'string' ? code(target) : target))
  return {
    kind: 'library',
    path: `usr/lib/${soname}`,
    architecture: 'x86_64',
    soname,
    buildId: null,
    needed: [],
    exports: factSet(exports.map((symbol): Export => ({ ...usual, ...fields(symbol) }))),
    imports: factSet(imports.map((symbol): Import => ({ version: null, weak: false, from: null, ...fields(symbol) }))),
    knows: { exports: true, weakSymbols: true, symbolVersions: true, gpuCode: true },
    runpath: [],
    isRunpathInherited: false,
    skipsDefaultFolders: false,
    opens: [],
    symbolVersions: [],
    execStack: false,
    bytes: 65_536,
    targets: held,
    bundles: held.length > 0 ? [{ targets: held.map(({ target }) => target), count: 1 }] : [],
    kpack: null,
    ...more,
  }
}

export function program(path: string, options: LibraryOptions = {}): Program {
  const { soname, exports, symbolVersions, knows, ...common } = library(path, options)
  return { ...common, kind: 'program', path, knows: { gpuCode: knows.gpuCode } }
}

/** As a Solus report knows a library. */
export function reportedLibrary(soname: string, exports: string[], more: LibraryOptions = {}): Library {
  const knows = { exports: true, weakSymbols: false, symbolVersions: false, gpuCode: false }
  return library(soname, {
    exports: exports.map((name) => ({ name, type: null, size: null })),
    knows,
    runpath: null,
    execStack: null,
    bytes: null,
    ...more,
  })
}

/** Tensile's code for some targets, with data files for `withData`. */
export function tensile(targets: string[], withData = targets): SideCode {
  const files = [
    ...targets.map((target) => ({
      path: `rocblas/library/Kernels-${target}.hsaco`,
      kind: 'code' as const,
      targets: [target],
    })),
    ...withData.map((target) => ({
      path: `rocblas/library/TensileLibrary_lazy_${target}.dat`,
      kind: 'tensile-data' as const,
      targets: [target],
    })),
  ]
  return {
    kernelName: null,
    files,
    targets: targets.map((target) => code(target, ['Cijk_SB_MT16x16'])),
  }
}

export function build(name: string, binaries: Binary[], more: Partial<Build> = {}): Build {
  const facts = reportedBuild({
    id: '',
    name,
    version: '6.4.0-1',
    architecture: 'x86_64',
    format: 'deb',
    evidence: binaries.every(({ knows }) => knows.gpuCode) ? 'measured' : 'reported',
    binaries,
    ...more,
  })
  return {
    ...facts,
    id: hash('sha256', JSON.stringify(toStored(facts))),
  }
}

/** A complete release. A library by itself gets a package named after its component. */
export function release(
  items: (Build | Library)[],
  policy: Partial<Policy> = {},
  more: Partial<ReleaseFacts> = {},
): ReleaseFacts {
  const builds = items.map((item) => ('binaries' in item ? item : build(packageComponent(binaryName(item)), [item])))
  return { ...emptyContents(), builds, complete: true, policy: policyFor(policy), ...more }
}

type Side = ReleaseFacts | (Build | Library)[]

/** One check's findings about `after`, against `before` if that is given. */
export function findings(check: string, after: Side, before?: Side) {
  const facts = (side: Side) => (Array.isArray(side) ? release(side) : side)
  return assess(facts(after), before ? facts(before) : null).findings.filter((finding) => finding.check === check)
}
