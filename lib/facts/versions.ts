import { sum } from '../collections'

export const FACT_KIND_NAMES = [
  'manifest',
  'exports',
  'imports',
  'loading',
  'demands',
  'gpu-code',
  'program-code',
  'headers',
  'types',
  'dwarf',
  'sizes',
  'files',
  'relations',
  'scripts',
  'metadata',
] as const
export type FactKind = (typeof FACT_KIND_NAMES)[number]

/**
 * Raise a kind's version when the same bytes would give other facts of that kind. Every version of a kind is compared
 * with every other, so `upgrade.ts` has to bring older facts to the present meaning, or mark as unknown what it cannot.
 */
export const FACT_VERSIONS: Record<FactKind, number> = {
  manifest: 4,
  exports: 3,
  imports: 3,
  loading: 3,
  demands: 1,
  'gpu-code': 4,
  'program-code': 2,
  headers: 1,
  types: 5,
  dwarf: 3,
  sizes: 1,
  files: 3,
  relations: 2,
  scripts: 3,
  metadata: 3,
}

export const FACT_TITLES: Record<FactKind, string> = {
  manifest: 'Manifests',
  exports: 'Exports',
  imports: 'Imports and needed libraries',
  loading: 'Stack flags and RUNPATH',
  demands: 'Demands on the loader, the CPU and LLVM',
  'gpu-code': 'GPU code in libraries and side files',
  'program-code': 'GPU code inside programs',
  headers: 'Headers',
  types: 'Types',
  dwarf: 'Build IDs and DWARF',
  sizes: 'Sizes and their growth',
  files: 'Installed files, search paths and declared dependencies',
  scripts: 'Install scripts, interpreters and what Python opens',
  relations: 'Versions in dependencies and conflicts',
  metadata: "Owners, modes, offered sonames, CMake packages and a wheel's tags",
}

/** It rises with every kind, so a build with a lower one is stale, and is scanned again where it can be. */
export const SCANNER_VERSION = sum(Object.values(FACT_VERSIONS), (version) => version)

/** How a build says that this scanner read it. */
export const THIS_SCANNER = { scanner: SCANNER_VERSION, versions: FACT_VERSIONS }
