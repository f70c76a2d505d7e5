import { describe, expect, test } from 'vitest'
import { build, findings, library, program, release } from '@/test/support/facts'
import { rebuildLevels } from '@/lib/release/rebuild-order'
import { stackOf } from '@/lib/release/stack'
import { assess } from '@/lib/verdict/assess'
import { judge } from '@/lib/verdict/verdict'
import { applicationsIn } from '@/lib/views/applications'
import { supportIn } from '@/lib/views/support'

const HIP = 'libamdhip64.so.6'
const BLAS = 'librocblas.so.4'

function pack(name, binaries, { version = '1-1', ...manifest } = {}) {
  return build(name, binaries, { version, manifest: { ...build(name, []).manifest, ...manifest } })
}
const hip = pack('libamdhip64-6', [library(HIP, { exports: ['hipMalloc'] })], {
  source: 'rocm-hipamd',
  version: '6.4.3-5',
})
const blas = (options = {}) =>
  pack('librocblas4', [library(BLAS, { needed: [HIP], exports: ['rocblas_sgemm'], ...options })], { source: 'rocblas' })
const app = (...binaries) => pack('solver', binaries)
const all = (after, before?, policy = {}) => assess(release(after, policy), before ? release(before) : null).findings
const brief = (found) => found.map(({ check, severity, package: name }) => `${severity} ${check} ${name}`)
const roles = (builds, policy = {}) =>
  Object.fromEntries(stackOf(release(builds, policy)).builds.map(({ name, role }) => [name, role]))

describe('roles', () => {
  const user = (name, manifest?) => pack(name, [library(`${name}.so.1`, { needed: [HIP] })], manifest)

  test.each([
    ['libspfft', {}, 'application'],
    ['librocnew', {}, 'rocm'],
    ['libhipsycl', { homepage: 'https://example.org' }, 'application'],
    ['libhipnew', { homepage: 'https://salsa.debian.org/rocm-team/hipnew' }, 'rocm'],
    ['librocksdb', {}, 'application'],
    ['libfolding', { homepage: 'https://github.com/ROCm/folding' }, 'rocm'],
    ['libtiles', { source: 'roctiles' }, 'rocm'],
    ['librocnew', { homepage: 'https://example.org', dependencies: ['rocm-core'] }, 'rocm'],
    ['libspfft', { dependencies: ['rocm-core'] }, 'application'],
    ['librocblas4-tests', {}, 'test'],
  ])('%s with %o is %s', (name, manifest, role) => {
    expect(roles([user(name, manifest)])[name]).toBe(role)
  })

  test("go by a package's own libraries, and not by its copies of ROCm's", () => {
    const holding = (name, ...sonames) =>
      pack(
        name,
        sonames.map((soname) => library(soname, { needed: ['libamdhip64.so.6'] })),
      )
    const builds = [
      holding('gpu-tiles', 'libroctiles.so.1'),
      holding('viewer', 'librocblas.so.4'),
      holding('solver', 'libsolver.so.1', 'libhipkernels.so.1'),
    ]
    expect(roles(builds)).toMatchObject({ 'gpu-tiles': 'rocm', viewer: 'application', solver: 'application' })
  })

  test('pass to siblings and users, and not to what ROCm links to or what has nothing to do with it', () => {
    const builds = [
      user('libspfft', { source: 'spfft' }),
      pack('libspfft-dev', [], { source: 'spfft' }),
      pack('sirius', [program('usr/bin/sirius', { needed: ['libspfft.so.1'] })]),
      pack('hashcat', [], { dependencies: ['pocl | rocm-opencl-icd'] }),
      user('libhelper'),
      user('libucp', { homepage: 'https://example.org' }),
      blas({ needed: ['libhelper.so.1', 'libucp.so.1'] }),
      pack('libfmt', [library('libfmt.so.10')]),
    ]
    const applications = Object.entries(roles(builds)).filter(([, role]) => role === 'application')
    expect(applications.map(([name]) => name)).toEqual(['hashcat', 'libspfft', 'libspfft-dev', 'libucp', 'sirius'])
  })

  test("follow the policy, where a package's name outranks a pattern", () => {
    const builds = [user('libone'), user('libtwo'), blas()]
    const policy = { roles: { 'lib*': 'rocm', libtwo: 'application', rocblas: 'application' } }
    expect(roles(builds, policy)).toEqual({ libone: 'rocm', libtwo: 'application', librocblas4: 'application' })
  })
})

describe('an application', () => {
  const own = (options) => app(library('libsolver.so.1', { needed: [HIP, 'libown.so.1'], ...options }))

  test('raises nothing by its own ABI, flags or other libraries, unless the policy makes it ROCm', () => {
    const before = [hip, own({ exports: ['solve', 'gone'] })]
    const other = pack('libown2', [library('libown.so.2')])
    const after = [hip, other, own({ exports: ['solve'], execStack: true, runpath: ['/build/x'] })]
    expect(all(after, before)).toEqual([])
    const asRocm = { roles: { solver: 'rocm' } }
    const { findings: found } = assess(release(after, asRocm), release(before, asRocm))
    expect(found.map(({ check }) => check)).toEqual([
      'symbol-removed',
      'dependency-unresolved',
      'exec-stack',
      'bad-runpath',
    ])
  })

  test.each([
    ['program', [BLAS, 'libstarpu.so.1'], 'starpu_rocblas_init', false],
    ['program', [BLAS, 'libstarpu.so.1'], 'rocksdb_open', false],
    ['program', [BLAS, 'libstarpu.so.1'], 'rocblas_gone', true],
    ['program', [BLAS, 'libstarpu.so.1'], 'hipGone', true],
    ['program', [BLAS, 'libstarpu.so.1'], 'hip_helper', false],
    ['program', [BLAS, 'libc.so.6'], 'helper', true],
    ['library', [BLAS, 'libc.so.6'], 'host_callback', false],
    ['library', [BLAS, 'libc.so.6'], 'to_rocblas_status', true],
    ['library', [HIP, 'libc.so.6'], 'rocblas_sgemm', false],
    ['program', [HIP, 'libc.so.6'], 'rocblas_sgemm', true],
    ['library', [HIP, 'libc.so.6'], 'rocblas_gone', true],
  ])('a %s that needs %j and imports %s is blocked: %s', (kind, needed, symbol, isBlocked) => {
    const binary = (kind === 'program' ? program : library)('libsolver.so.1', { needed, imports: [symbol] })
    expect(brief(all([hip, blas(), app(binary)]))).toEqual(isBlocked ? ['blocker dependency-unresolved solver'] : [])
  })

  const programs = (targets, names = ['a', 'b']) =>
    app(...names.map((name) => program(`usr/bin/${name}`, { needed: [HIP], targets })))

  test('whose programs lose a target has one finding', () => {
    const found = all([hip, programs(['gfx1030'])], [hip, programs(['gfx1030', 'gfx1100'])])
    expect(found).toMatchObject([
      { check: 'target-lost', severity: 'blocker', targets: ['gfx1100'], applications: ['solver'] },
    ])
  })

  test('may rename a binary, and may not drop the last one with code for a GPU', () => {
    const before = [hip, programs(['gfx1100'], ['a'])]
    expect(all([hip, programs(['gfx1100'], ['b'])], before)).toEqual([])
    expect(brief(all([hip, programs([], ['b'])], before))).toEqual(['blocker target-lost solver'])
  })

  test('loses a target in a renamed module, though a sibling keeps it', () => {
    const modules = (tag, targets) =>
      app(library(`_c.${tag}.so`, { needed: [HIP], targets }), program('usr/bin/d', { targets: ['gfx1030', 'gfx90a'] }))
    const found = all([hip, modules('cpython-314', ['gfx1030'])], [hip, modules('cpython-313', ['gfx1030', 'gfx90a'])])
    expect(found).toMatchObject([{ check: 'target-lost', severity: 'blocker', targets: ['gfx90a'] }])
  })

  test('only warns of a promised target', () => {
    expect(brief(all([hip, programs(['gfx1030'])], null, { targets: ['gfx1100'] }))).toEqual([
      'warning target-missing solver',
    ])
  })

  test('is named by a removed symbol that its plug-in takes with no NEEDED entry, even in a partial release', () => {
    const plugIn = pack('slurm', [library('gpu.so', { imports: ['rocblas_sgemm'] })], { dependencies: ['librocblas4'] })
    const after = [hip, blas({ exports: ['rocblas_dgemm'] })]
    for (const side of [release([...after, plugIn]), release(after, {}, { complete: false })]) {
      expect(findings('symbol-removed', side, [hip, blas(), plugIn])).toMatchObject([
        { importers: [{ package: 'slurm' }], applications: ['slurm'], rebuild: ['slurm'] },
      ])
    }
  })
})

describe('breakage', () => {
  const oldHip = (needed) =>
    pack('libamdhip64-5', [library('libamdhip64.so.5', { needed })], { source: 'rocm-hipamd', version: '5.7-1' })
  const rest = [
    hip,
    pack('libamd-comgr3', [library('libamd_comgr.so.3')]),
    pack('librccl1', [library('librccl.so.1', { needed: ['libamdhip64.so.5'] })], { source: 'rccl' }),
    app(...['a', 'b'].map((name) => program(`usr/bin/${name}`, { needed: ['librccl.so.1'] }))),
  ]

  test('reaches each package once, with the chain, and a leftover is removed and not rebuilt', () => {
    const [root, rccl, solver, ...others] = all([oldHip(['libamd_comgr.so.2']), ...rest])
    expect(others).toEqual([])
    expect(root).toMatchObject({ package: 'libamdhip64-5', causes: [], rebuild: [], applications: ['solver'] })
    expect(root.message).toContain('a leftover that libamdhip64-6 replaces')
    expect(rccl).toMatchObject({ package: 'librccl1', severity: 'blocker', causes: [root.id], rebuild: ['librccl1'] })
    expect(solver).toMatchObject({ package: 'solver', causes: [root.id], rebuild: [] })
    expect(solver.details).toContain('a → librccl.so.1 → libamdhip64.so.5 → libamd_comgr.so.2')
    expect(all([oldHip(['libamd_comgr.so.3']), ...rest])).toEqual([])
  })

  test('stops at a user that loads what an underlinked library lacks', () => {
    const careless = library('librocsolver.so.0', { needed: [HIP], imports: ['rocblas_sgemm'] })
    const packages = (needed) =>
      all([hip, blas(), careless, app(program('usr/bin/a', { needed }))]).map((each) => each.package)
    expect(packages(['librocsolver.so.0', BLAS])).toEqual(['rocsolver'])
    expect(packages(['librocsolver.so.0'])).toEqual(['rocsolver', 'solver'])
    const plugIn = app(library('plug-in.so', { needed: ['librocsolver.so.0'] }))
    expect(brief(all([hip, blas(), careless, plugIn]))).toEqual(['blocker dependency-unresolved rocsolver'])
  })
})

test('rebuilds are ordered by source, in levels, with the edges of packages that only the baseline holds', () => {
  const on = (name, source, needed) => pack(`${name}0`, [library(`${name}.so.0`, { needed })], { source })
  const old = [
    on('librocblas', 'rocblas', []),
    on('librocsolver', 'rocsolver', ['librocblas.so.0']),
    on('libhipsolver', 'hipsolver', ['librocsolver.so.0']),
    on('librocrand', 'rocrand', []),
    on('libhiprand', 'rocrand', ['librocrand.so.0']),
  ]
  const names = ['libhiprand0', 'libhipsolver0', 'librocblas0', 'librocrand0']
  const levels = rebuildLevels(stackOf(release([hip], {}, { complete: false })), names, stackOf(release(old)))
  expect(levels).toEqual([
    [
      { source: 'rocblas', packages: ['librocblas0'] },
      { source: 'rocrand', packages: ['libhiprand0', 'librocrand0'] },
    ],
    [{ source: 'hipsolver', packages: ['libhipsolver0'] }],
  ])
})

test('a new soname hits an application, unless a compatibility link serves it', () => {
  const user = app(program('usr/bin/a', { needed: [HIP] }))
  const next = (links) => build('libamdhip64-7', [library('libamdhip64.so.7')], { links })
  const changed = (links) => findings('soname-changed', [next(links), user], [hip, user])
  expect(changed([])).toMatchObject([{ applications: ['solver'], rebuild: ['solver'] }])
  expect(changed([{ name: HIP, library: 'usr/lib/libamdhip64.so.7' }])).toMatchObject([
    { applications: [], rebuild: [] },
  ])
})

describe('the answer for a GPU', () => {
  const solver = app(program('usr/bin/a', { needed: [BLAS], targets: ['gfx1030', 'gfx1031', 'gfx1100', 'gfx90a'] }))
  const facts = release([hip, blas({ targets: ['gfx1030', 'gfx90a:xnack-', 'gfx906'] }), solver])
  const cell = (target, side = facts) =>
    applicationsIn(stackOf(side), judge(assess(side, null)).findings, target).rows.find(
      (row) => row.package === 'solver',
    ).cells[0]

  test.each([
    ['gfx1030', { answer: 'yes', override: null }],
    ['gfx1031', { answer: 'no', package: 'librocblas4', chain: ['a', BLAS], override: { processor: 'gfx1030' } }],
    ['gfx1100', { answer: 'no', via: BLAS, override: null }],
    ['gfx906', { answer: 'no', via: null, package: 'solver' }],
    ['gfx90a:xnack+', { answer: 'no', via: BLAS }],
    ['gfx9999', { answer: 'unknown', summary: 'gfx9999 is not a known GPU.' }],
  ])('%s is %o', (target, expected) => {
    expect(cell(target)).toMatchObject(expected)
  })

  test('is never yes where a library is absent', () => {
    expect(cell('gfx1030', release([hip, solver])).answer).toBe('cannot-load')
    expect(cell('gfx1030', release([hip, solver], {}, { complete: false })).answer).toBe('unknown')
  })

  test("is unknown where another application's library has another soname, and partly for one plug-in of two", () => {
    const other = pack('zlib-hip', [library('libg.so.1', { needed: [HIP], targets: ['gfx1030'] })])
    const user = (name) => pack('solver', [program('usr/bin/a', { needed: [name] })], { dependencies: ['zlib-hip'] })
    expect(cell('gfx1030', release([hip, other, user('libg.so.1')])).answer).toBe('yes')
    expect(cell('gfx1030', release([hip, other, user('libg.so.2')])).answer).toBe('unknown')
    const plugIns = app(
      ...['gfx1030', 'gfx90a'].map((each) => library(`${each}.so`, { needed: [HIP], targets: [each] })),
    )
    expect(cell('gfx1030', release([hip, plugIns])).answer).toBe('partly')
  })

  test('is unknown behind a package that was too large to pull', () => {
    const user = pack('solver', solver.binaries, { dependencies: ['libmagma2 (>= 2.9)'] })
    const oversized = [{ name: 'libmagma2', version: '2.9', size: 2, limit: 1 }]
    const builds = [hip, blas({ targets: ['gfx1030'] }), user]
    expect(cell('gfx1030', release(builds)).answer).toBe('yes')
    expect(cell('gfx1030', release(builds, {}, { oversized }))).toMatchObject({ answer: 'unknown', via: 'libmagma2' })
  })

  test.each([
    ['gfx1030', ['solver']],
    ['gfx906', []],
  ])('a library that loses %s hits %j', (lost, applications) => {
    const both = ['gfx1030', 'gfx906']
    const after = [hip, blas({ targets: both.filter((target) => target !== lost) }), solver]
    expect(findings('target-lost', after, [hip, blas({ targets: both }), solver])).toMatchObject([{ applications }])
  })

  test('of a release leaves applications out, advises an override, and doubts a GPU that it does not know', () => {
    const stack = stackOf(facts)
    expect(supportIn(stack, 'gfx906')).toMatchObject({ answer: 'yes', applications: 1, override: null })
    expect(supportIn(stack, 'gfx1031').override.setting).toBe('HSA_OVERRIDE_GFX_VERSION=10.3.0')
    expect(supportIn(stack, 'gfx9999')).toMatchObject({ answer: 'unknown', gaps: [] })
  })
})
