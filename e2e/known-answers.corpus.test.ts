import { readdirSync } from 'node:fs'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { diffPaths } from '@/ingest/diff'
import { ingestInto } from '@/ingest/ingest'
import { scanPaths } from '@/ingest/scan'
import { policyFor } from '@/lib/policy'
import { CHECKS } from '@/lib/checks'
import { listReleases } from '@/lib/db/releases'
import { releaseDrift } from '@/lib/views/drift'
import { readinessOf } from '@/lib/views/readiness'
import { corpusPath } from '@/test/support/corpus'
import { scratchStore } from '@/test/support/database'

// The answers that need the large packages are checked on the sample, in api/sample.db.test.ts.

const side = (path) => ({ path, policy: policyFor(null) })
const diff = (older, newer) => diffPaths(older && side(older), side(newer), { progress() {} })
const inFolder = (...parts) => readdirSync(corpusPath(...parts)).map((name) => corpusPath(...parts, name))
const deb = (suite, name) => inFolder('debian', suite).find((path) => path.includes(`/${name}_`))
const debs = (name, older, newer) => diff(deb(older, name), deb(newer, name))
const brief = ({ findings }) =>
  findings.map(({ check, severity, targets, symbols }) => [check, severity, ...targets, ...symbols].join(' '))
const SUITES = ['bookworm', 'trixie', 'sid']

describe('Debian', () => {
  test("sid's HIP drops its fallback, which by itself is a warning", async () => {
    const { findings } = await diff(deb('trixie', 'libamdhip64-5'), deb('sid', 'libamdhip64-6'))
    expect(findings.filter(({ check }) => check === 'runtime-dropped-gpu')).toMatchObject([
      { severity: 'warning', kind: 'unused', library: 'libamdhip64.so.6' },
    ])
  })

  test('librocfft loses only its callbacks for gfx1011, moves to v6, and drops only noise', async () => {
    const result = await debs('librocfft0', 'trixie', 'sid')
    expect(brief(result)).toEqual(['target-lost warning gfx1011'])
    expect(result.drift[0].exports).toMatchObject({ removed: 0, noiseRemoved: 213 })
    expect(result.drift[0].targets[0]).toMatchObject({
      before: { codeObjectVersions: [4] },
      after: { codeObjectVersions: [6] },
    })
  })

  test('librocrand gains four targets and drops 149 weak symbols', async () => {
    const result = await debs('librocrand1', 'bookworm', 'trixie')
    expect(brief(result)).toEqual(['size-grew warning', 'target-gained info gfx1010 gfx1100 gfx1101 gfx1102'])
    expect(result.drift[0].exports).toMatchObject({ removed: 0, noiseRemoved: 149 })
    expect(result.drift[0].targets[0]).toMatchObject({ before: { kernels: 80 }, after: { kernels: 204 } })
  })

  test('symbols removed under the same soname', async () => {
    expect(brief(await debs('libhiprand1', 'trixie', 'sid'))).toEqual([
      'symbol-removed blocker to_hiprand_status to_rocrand_rng_type',
    ])
    expect(brief(await debs('libhsakmt1', 'bookworm', 'trixie'))).toEqual([
      'symbol-removed blocker hsaKmtGetKernelDebugTrapVersionInfo@HSAKMT_1',
    ])
    expect((await debs('libamdhip64-5', 'bookworm', 'trixie')).findings).toMatchObject([
      { severity: 'blocker', message: expect.stringContaining('9 symbols (6 C, 3 C++)') },
      { check: 'size-grew', severity: 'warning' },
    ])
  })

  test("librocm-smi's clean-up is a warning", async () => {
    const { findings, drift } = await debs('librocm-smi64-1', 'bookworm', 'trixie')
    expect(findings).toMatchObject([{ check: 'symbol-removed', severity: 'warning' }])
    expect(drift[0].exports).toMatchObject({ removed: 108, noiseRemoved: 8_044 - 108 })
  })

  test('two libraries of bookworm ask for an executable stack, and one for a newer CPU', async () => {
    const { findings } = await diff(null, corpusPath('debian', 'bookworm'))
    expect(findings.map(({ check, library }) => `${check} ${library}`)).toEqual([
      'exec-stack libamdhip64.so.5',
      'exec-stack libhiprtc-builtins.so.5',
      'cpu-baseline librocrand.so.1',
    ])
  })
})

test('any package compared with itself gives no drift finding', async () => {
  const drifting = CHECKS.filter((check) => 'compare' in check).map(({ id }) => id)
  for (const path of [
    ...SUITES.flatMap((suite) => inFolder('debian', suite)),
    ...inFolder('conda'),
    corpusPath('solus', '2024-04-07'),
    corpusPath('solus', 'ocl-icd-32bit'),
  ]) {
    const { findings, drift } = await diff(path, path)
    expect(
      findings.filter(({ check }) => drifting.includes(check)),
      path,
    ).toEqual([])
    expect(
      drift.filter(({ status }) => status !== 'compared'),
      path,
    ).toEqual([])
  }
})

test('the OpenCL export list, the Solus patch and the rebuild diff', async () => {
  const lacking =
    'clSetProgramReleaseCallback clSetProgramSpecializationConstant clCreateBufferWithProperties clCreateImageWithProperties clSetContextDestructorCallback'
  const held = await diff(
    corpusPath('exports', 'opencl-stdcall.def'),
    corpusPath('diffs', 'solus-rocm-opencl-5.1.0.diff'),
  )
  expect(brief(held)).toEqual([`api-incomplete warning ${lacking}`])
  expect(held.notChecked.find(({ what }) => what === 'unknown-imports').items).toHaveLength(6)
  const { findings } = await diff(null, corpusPath('diffs', 'opensuse-rocfft-6.4.2-rebuild.diff'))
  expect(findings).toMatchObject([
    { check: 'not-reproducible', symbols: [], message: expect.stringContaining('in order only on 21 targets') },
  ])
})

describe('stored', () => {
  let store
  beforeAll(async () => {
    store = await scratchStore()
    const days = readdirSync(corpusPath('solus')).filter((name) => /^\d/.test(name))
    for (const [distro, releases] of Object.entries({ debian: SUITES, solus: days })) {
      for (const release of releases) {
        await ingestInto(store, { distro, release, complete: distro === 'solus' }, (known) =>
          scanPaths([corpusPath(distro, release)], known),
        )
      }
    }
  })
  afterAll(() => store.close())

  const drift = async (distro, filter) =>
    Promise.all((await listReleases(store.db, distro)).map((release) => releaseDrift(store, release, null, filter)))
  const solus = (release, baseline) => readinessOf(store, { distro: 'solus', release, baseline })

  test("Debian's drift shows librocrand's gains, and no loss for librocfft", async () => {
    const changes = (await drift('debian', {})).map(({ targets }) =>
      targets.flatMap(({ target, lostBy, gainedBy }) => [
        ...lostBy.map((name) => `${name} -${target}`),
        ...gainedBy.map((name) => `${name} +${target}`),
      ]),
    )
    expect(changes).toEqual([[], ['1010', '1100', '1101', '1102'].map((number) => `librocrand.so.1 +gfx${number}`), []])
  })

  test("Solus's rocblas loses gfx1012, and its stale report gives no drift", async () => {
    const own = ({ findings }) => brief({ findings: findings.filter(({ component }) => component === 'rocblas') })
    expect(own(await solus('2024-04-07', '2024-01-03'))).toEqual([
      'target-lost blocker gfx1012',
      'target-partial blocker gfx1010',
    ])
    expect(own(await solus('2024-01-03'))).toContain('report-stale warning')
    const compared = (await drift('solus', { target: 'gfx900' })).map(({ targets }) => targets[0]?.kernelsCompared)
    expect(compared.slice(3)).toEqual([false, false, true])
    expect((await drift('solus', { target: 'gfx900' })).at(-1).targets[0].layoutsCompared).toBe(false)
    expect(
      (await drift('solus', { target: 'gfx1012' })).map(({ targets }) => targets.flatMap(({ lostBy }) => lostBy)),
    ).toEqual([[], [], [], [], [], ['librocblas.so.4']])
  })

  test("hipmagma needs old sonames, and HIP's resolves through a symlink", async () => {
    const { findings } = await solus('2024-04-07')
    expect(findings.filter(({ check }) => check === 'dependency-unresolved')).toMatchObject([
      { package: 'hipmagma', items: ['libhipblas.so.0', 'libhipsparse.so.0'] },
    ])
    const removed = findings.filter(({ check }) => check === 'symbol-removed').flatMap(({ symbols }) => symbols)
    expect(removed).toContain('ncclCommInitRankMulti')
    expect(removed.filter((name) => /cclKernel|init_engines_kernel|MIOPEN_KERNEL_/.test(name))).toEqual([])
  })
})
