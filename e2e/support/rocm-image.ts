import { tar } from '@/test/fixtures/archives'
import { text, type Files } from '@/test/fixtures/files'
import { codeObject, hipLibrary, program } from '@/test/fixtures/hip'

export const LIB = 'usr/lib/x86_64-linux-gnu'
export const TENSILE = `${LIB}/rocblas/library`
const TARGETS = ['gfx1030', 'gfx1100']

const numaOf = (version: string): Buffer =>
  hipLibrary({
    soname: 'libnuma.so.1',
    exports: ['numa_max_node'],
    versionScript: `${version} { global: *; };`,
    needed: ['libz.so.1'],
  })
export const oldNuma = numaOf('libnuma_1.1')
export const numa = numaOf('libnuma_1.2')
const hsa = hipLibrary({ soname: 'libhsa-runtime64.so.1', needed: [numa], imports: ['numa_max_node'] })
export const hip = hipLibrary({
  soname: 'libamdhip64.so.6',
  exports: [
    'hipLaunchKernel',
    '__hipPopCallConfiguration',
    '__hipRegisterFatBinary',
    '__hipRegisterFunction',
    '__hipUnregisterFatBinary',
  ],
  needed: ['libhsa-runtime64.so.1'],
})
const rocblas = hipLibrary({
  soname: 'librocblas.so.4',
  targets: TARGETS,
  needed: ['libamdhip64.so.6'],
  codeObjectVersion: 5,
  hostSource:
    'extern "C" const char *names(int i) { return i > 1 ? "ROCBLAS_TENSILE_LIBPATH" : i ? "/rocblas/library" : "/TensileLibrary_lazy_"; }',
})
export const app = program({ needed: ['librocblas.so.4'] })

export function tensileFiles(folder: string, targets = TARGETS): Files {
  return Object.fromEntries(
    targets.flatMap((target) => [
      [`${folder}/TensileLibrary_lazy_${target}.dat`, Buffer.of(0x80)],
      [`${folder}/Kernels.so-000-${target}.hsaco`, codeObject({ targets: [target], codeObjectVersion: 5 })],
    ]),
  )
}

/** Packages as dpkg leaves them. It knows their files by the paths from before /usr was merged. */
function installed(packages: Record<string, Files>, version = '6.4.1-1'): Files {
  const stanza = (name: string): string =>
    text(`Package: ${name}`, 'Status: install ok installed', 'Architecture: amd64', `Version: ${version}`, '')
  const lists = Object.entries(packages).map(([name, files]) => [
    `var/lib/dpkg/info/${name}:amd64.list`,
    text('/.', '/lib', ...Object.keys(files).map((path) => `/${path.replace(/^usr\/lib/, 'lib')}`)),
  ])
  return Object.assign(
    { 'var/lib/dpkg/status': Object.keys(packages).map(stanza).join('') },
    Object.fromEntries(lists),
    ...Object.values(packages),
  )
}

/** With the quirks of a real one: links to nothing, a plug-in that cannot load, and a file that is no library. */
export const BASE = tar({
  lib: { symlink: 'usr/lib' },
  [`${LIB}/libc.so.6`]: hipLibrary({ soname: 'libc.so.6' }),
  [`${LIB}/libz.so.1`]: hipLibrary({ soname: 'libz.so.1' }),
  [`${LIB}/libnuma.so.1.0`]: numa,
  [`${LIB}/libnuma.so.1`]: { symlink: 'libnuma.so.1.0' },
  [`${LIB}/libbroken.so.1`]: '\x7fELF',
  'usr/bin/orphan': program({ needed: ['libgone.so.1'] }),
  'usr/bin/awk': { symlink: '/etc/alternatives/awk' },
  'usr/bin/tool': { symlink: '/tmp/build/tool' },
  'etc/ld.so.conf': 'include /etc/ld.so.conf.d/*.conf\n',
})

export const ROCM = tar(
  installed({
    'libhsa-runtime64-1': { [`${LIB}/libhsa-runtime64.so.1`]: hsa },
    'libamdhip64-6': {
      [`${LIB}/libamdhip64.so.6.4`]: hip,
      [`${LIB}/libamdhip64.so.6`]: { symlink: 'libamdhip64.so.6.4' },
    },
    librocblas4: {
      [`${LIB}/librocblas.so.4`]: rocblas,
      [`${LIB}/rocblas/README`]: { symlink: '/usr/share/doc/rocblas/README' },
      ...tensileFiles(TENSILE),
    },
    sed: { 'usr/bin/sed': '#!/bin/sh\n' },
  }),
)

/** A layer that deletes some paths. */
export function deleting(...paths: string[]): Buffer {
  return tar(Object.fromEntries(paths.map((path) => [path.replace(/[^/]*$/, '.wh.$&'), ''])))
}
