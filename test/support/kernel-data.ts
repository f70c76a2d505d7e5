import { scanPaths } from '@/ingest/scan'
import type { Build } from '@/lib/facts'
import { policyFor } from '@/lib/policy'
import { assess } from '@/lib/verdict/assess'
import { debPackage } from '../fixtures/deb'
import { scratchSpace, type Files } from '../fixtures/files'
import { codeObject, hipLibrary } from '../fixtures/hip'
import { kpack, withKpackReference } from '../fixtures/kpack'

export const BOTH = ['gfx906', 'gfx1010']

const CHECKS = /^(kernel-data-missing|kpack-unreachable|bitcode-missing|target-(missing|partial))$/

/** Each item of `packages` is the files of one. */
export async function assessed(
  packages: Files[],
  { complete = true, policy = {}, fields = {}, alter = (build: Build) => build } = {},
) {
  const debs = packages.map((files, index) => [
    `part${index}_1_amd64.deb`,
    debPackage({ name: `part${index}`, version: '1', files, fields }),
  ])
  const scratch = scratchSpace()
  const contents = await scanPaths([scratch.folder(Object.fromEntries(debs))]).finally(scratch.remove)
  const facts = { ...contents, builds: contents.builds.map(alter), complete, policy: policyFor(policy) }
  return assess(facts, null)
}

/** What the checks of kernel data found or left unchecked, a line each. */
export async function judged(packages: Files[], options = {}) {
  const { findings, notChecked } = await assessed(packages, options)
  return [
    ...findings
      .filter(({ check }) => CHECKS.test(check))
      .map(({ check, severity, items, targets }) => [check, severity, ...items, ...targets].join(' ')),
    ...notChecked
      .filter(({ what }) => /^(kernel-data|kpacks|bitcode)$/.test(what))
      .map(({ what }) => `unchecked ${what}`),
  ]
}

export const unread = (build: Build) => ({ ...build, installation: { ...build.installation, kernelData: null } })

export const kpackHost = (count = 3, searchPath = '../.kpack/fft_@GFXARCH@.kpack') => {
  const wrappers = Array.from({ length: count }, (_, bundle) => `{0x4b504948, 1, 0, ${bundle}}`)
  const hostSource = `struct { int magic, version; long code, bundle; } wrappers[] __attribute__((used, section(".hipFatBinSegment"))) = {${wrappers}};`
  const library = hipLibrary({ soname: 'librocfft.so.0', hostSource })
  return { 'usr/lib/librocfft.so.0': withKpackReference(library, 'fft', [searchPath]) }
}

export const kpackOf = (target: string, bundles = [0, 1, 2], folder = 'usr/.kpack', name = 'fft') => ({
  [`${folder}/fft_${target}.kpack`]: kpack(
    Object.fromEntries(bundles.map((each) => [`${name}#${each}`, { [target]: codeObject({ targets: [target] }) }])),
  ),
})

/** The files of a library that holds some strings, as one that loads Tensile data does. */
export const tensileLoader = (soname: string, strings: string[], targets: string[] = []) => ({
  [`usr/lib/${soname}`]: hipLibrary({
    soname,
    targets,
    hostSource: `const char *names[] = {${strings.map((each) => `"${each}"`)}};`,
  }),
})
