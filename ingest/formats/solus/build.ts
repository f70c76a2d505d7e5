import { checkLimit } from '@/ingest/limits'
import { located } from '@/ingest/located'
import { factSet } from '@/lib/facts/fact-set'
import { emptyManifest, type Build, type Manifest } from '@/lib/facts'
import { reportedBuild } from '@/lib/facts/reported'
import { sortedDistinct } from '@/lib/collections'
import { parsePspec, PSPEC, type Pspec } from '@/lib/ecosystems/eopkg/pspec'
import { InputError } from '@/lib/errors'
import { listed } from '@/lib/words'
import { documentLines, documentsHash, PACKAGE_YML, type Documents } from './documents'
import { FileList } from './file-list'
import { gpuCode } from './gpu-code'
import { hostCode } from './host-code'
import { parsePackageYml, type Recipe } from './package-yml'
import { ARCHITECTURES, readReport } from './reports'
import { vetReport } from './staleness'

export async function solusBuild(documents: Documents): Promise<Build> {
  const recipe = await parseDocument(documents, PACKAGE_YML, parsePackageYml)
  const pspec = await parseDocument(documents, PSPEC, parsePspec)
  const identity = recipe ?? pspec
  if (!identity) throw new InputError(`has neither ${PACKAGE_YML} nor ${PSPEC} to say which package it is`)
  const { name, version, release } = identity
  const build = reportedBuild({
    id: documentsHash(documents),
    name,
    version: `${version}-${release}`,
    architecture: 'x86_64',
    format: 'solus',
    manifest: { ...manifestOf(recipe, pspec), source: name, releaseNumber: release },
    documents: factSet([...documents].map(([name, text]) => ({ name, text }))),
  })
  if (pspec && pspec.release !== release) {
    const cause = `${PSPEC} is of release ${pspec.release}, and ${PACKAGE_YML} of release ${release}`
    build.defects.push({ kind: 'stale-report', path: PSPEC, cause })
  }
  await addReports(build, documents, pspec)
  return build
}

async function parseDocument<T>(documents: Documents, name: string, parse: (lines: string[]) => T): Promise<T | null> {
  const text = documents.get(name)
  if (text === undefined) return null
  return located(name, async () => {
    checkLimit('manifestBytes', text.length)
    return parse(documentLines(name, text))
  })
}

function manifestOf(recipe: Recipe | null, pspec: Pspec | null): Manifest {
  const { name, version, release, ...declared } = { ...emptyManifest(), ...recipe }
  const subpackages = pspec?.subpackages ?? []
  const dependencies = sortedDistinct([...declared.dependencies, ...(pspec?.dependencies ?? [])])
  return { ...declared, subpackages, dependencies: dependencies.filter((each) => !subpackages.includes(each)) }
}

async function addReports(build: Build, documents: Documents, pspec: Pspec | null): Promise<void> {
  const { name } = build
  for (const architecture of ARCHITECTURES) {
    const files = new FileList(pspec?.paths ?? [], architecture)
    // The pspec of another release still places the libraries that it has, but is no witness of what the package holds.
    const currentFiles = pspec?.release === build.manifest.releaseNumber ? files : null
    const { report, elfFiles, stale } = vetReport(await readReport(documents, architecture), currentFiles)
    const unlisted = currentFiles?.sonamesBeyond(elfFiles) ?? []
    const host = hostCode(report, [...elfFiles, ...unlisted], files, { name, architecture })
    const gpu = gpuCode(elfFiles, report.symbols?.content ?? null, currentFiles)

    build.binaries = build.binaries.concat(host.binaries)
    build.links = build.links.concat(host.links)
    build.sideCode.push(...gpu.sideCode)
    build.unchecked.push(...gpu.unchecked)
    if (stale) build.defects.push({ kind: 'stale-report', ...stale })
    if (unlisted.length > 0) {
      build.unchecked.push(`No report covers ${listed(unlisted, 3)}: only the name in ${PSPEC} is known.`)
    }
  }
}
