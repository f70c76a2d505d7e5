import { attributed } from '@/lib/release/attribution'
import { librariesOf, programsOf } from '@/lib/facts'
import type { Build, Contents, Library, Rebuild, TargetCode } from '@/lib/facts'
import { summariseTargets } from '@/lib/output/scan'
import { counted, figure, size } from '@/lib/words'
import { table } from '@/lib/output/terminal'

function targetLines(code: TargetCode[]): string[] {
  const rows = summariseTargets(code).map(({ id, kernels, codeObjects, codeObjectVersions, bytes }) => [
    id,
    counted(kernels, 'kernel'),
    counted(codeObjects, 'code object'),
    codeObjectVersions.map((version) => `v${version}`).join(' '),
    bytes === null ? '' : `${figure(Math.ceil(bytes / 1024))} KiB unpacked`,
  ])
  return table(rows, '    ')
}

function libraryLines(library: Library): string[] {
  const exports = library.knows.exports ? counted(library.exports.count, 'export') : 'exports not known'
  const gpu = library.kpack
    ? 'GPU code is in kpack files'
    : library.knows.gpuCode
      ? 'no GPU code inside'
      : 'GPU code not checked'
  return [
    `  ${library.soname ?? library.path}  (${library.architecture}, ${exports}, ${counted(library.imports.count, 'import')})`,
    ...(library.needed.length > 0 ? [`    needs ${library.needed.join(' ')}`] : []),
    ...(library.runpath?.length ? [`    RUNPATH ${library.runpath.join(':')}`] : []),
    ...(library.execStack ? ['    asks for an executable stack'] : []),
    ...(library.targets.length > 0 ? targetLines(library.targets) : [`    ${gpu}`]),
  ]
}

function buildLines(scanned: Build): string[] {
  const build = attributed(scanned)
  const libraries = librariesOf(build)
  const programs = programsOf(build)
  const { declaredTargets } = build.manifest
  const { sizes } = build
  const download = sizes?.downloadBytes ? `, ${size(sizes.downloadBytes)} to download` : ''
  return [
    `${`${build.name} ${build.version}`.trim()}  (${build.format}, component ${build.component}, ${build.evidence})`,
    ...(sizes ? [`  ${size(sizes.installedBytes)} installed${download}`] : []),
    ...(declaredTargets.length > 0 ? [`  declares ${declaredTargets.join(' ')}`] : []),
    ...libraries.flatMap(libraryLines),
    ...build.sideCode.flatMap((side) => [
      `  ${counted(side.files.length, 'side file')} of ${side.component}`,
      ...targetLines(side.targets),
    ]),
    ...(programs.length > 0 ? [`  ${counted(programs.length, 'program')}`] : []),
    ...programs.flatMap(({ path, targets }) => (targets.length > 0 ? [`  ${path}`, ...targetLines(targets)] : [])),
    ...(build.headers.count > 0 ? [`  ${counted(build.headers.count, 'header')}`] : []),
    ...(libraries.length + build.sideCode.length === 0 ? ['  no libraries'] : []),
    ...build.defects.map(({ kind, path, cause }) => `  ${kind}: ${path}: ${cause}`),
    ...build.unchecked.map((remark) => `  not checked: ${remark}`),
  ]
}

function rebuildLines({ library, partial, targets, host, unchecked }: Rebuild): string[] {
  const rows = [...targets, ...(host ? [{ id: 'host', ...host }] : [])].map(({ id, difference, causes }) => [
    id,
    difference,
    causes.join(', '),
  ])
  return [
    `Rebuild of ${library}${partial ? ' (the diff is cut off)' : ''}`,
    ...table(rows, '  '),
    ...unchecked.map((remark) => `  not checked: ${remark}`),
  ]
}

/** What `scan` prints without `--json`. */
export function scanText({ builds, rebuilds, exportLists, unreadable }: Contents): string[] {
  return [
    ...builds.map(buildLines),
    ...rebuilds.map(rebuildLines),
    ...exportLists.map(({ name, entries }) => [`Export list ${name}: ${counted(entries.length, 'entry point')}`]),
    ...unreadable.map(({ file, cause }) => [`Unreadable: ${file}: ${cause}`]),
  ]
    .flatMap((lines) => ['', ...lines])
    .slice(1)
}
