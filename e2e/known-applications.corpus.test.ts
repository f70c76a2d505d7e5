import { readdirSync } from 'node:fs'
import { beforeAll, expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { typeReader } from '@/ingest/types'
import { policyFor } from '@/lib/policy'
import { stackOfBuilds } from '@/lib/release/stack'
import { assess } from '@/lib/verdict/assess'
import { corpusPath } from '@/test/support/corpus'

const debs = (folder, suite, pattern = /./) =>
  readdirSync(corpusPath(folder, suite)).flatMap((name) => (pattern.test(name) ? corpusPath(folder, suite, name) : []))
const scan = async (...paths) => ({ ...(await scanPaths(paths.flat())), complete: false, policy: policyFor(null) })
const about = ({ findings }, name) => findings.filter((each) => each.package === name && each.severity !== 'info')

const TEN = 'gfx803 gfx900 gfx906 gfx908 gfx90a gfx1010 gfx1030 gfx1100 gfx1101 gfx1102'.split(' ')

let sid
beforeAll(async () => {
  sid = await scan(debs('debian', 'sid'), debs('applications', 'sid'))
})

test("programs and libraries of applications hold code for Debian's ten targets", () => {
  const withCode = (name) =>
    sid.builds.find((build) => build.name === name).binaries.filter(({ targets }) => targets.length > 0)
  expect(withCode('starpu-examples')).toHaveLength(25)
  for (const name of ['starpu-examples', 'libspfft1', 'libhiprand1-tests']) {
    expect(withCode(name).length).toBeGreaterThan(0)
    for (const { targets } of withCode(name)) expect(targets.map(({ target }) => target).sort()).toEqual(TEN.toSorted())
  }
})

test('only libstdgpu-hip0d is blocked in sid, by the HIP that it still needs', async () => {
  const result = assess(sid, await scan(debs('debian', 'trixie'), debs('applications', 'trixie')))
  for (const name of ['starpu-examples', 'libucx0', 'libspfft1', 'slurm-wlm-rsmi-plugin', 'libhiprand1-tests'])
    expect(about(result, name)).toEqual([])
  expect(about(result, 'libstdgpu-hip0d')).toMatchObject([
    { check: 'dependency-unresolved', severity: 'blocker', items: ['libamdhip64.so.5'] },
  ])
})

test("trixie's rocm-smi breaks bookworm's slurm plug-in, which has no NEEDED entry for it", async () => {
  const smi = async (suite) => {
    const facts = await scan(
      debs('debian', suite, /^librocm-smi/),
      debs('debian-dev', suite, /^librocm-smi/),
      debs('applications', 'bookworm'),
    )
    return { ...facts, builds: await typeReader({ progress() {} })(stackOfBuilds(facts.builds)) }
  }
  const { findings } = assess(await smi('trixie'), await smi('bookworm'))
  const changed = findings.find(({ check }) => check === 'type-changed')
  expect(changed.applications).toEqual(['slurm-wlm-rsmi-plugin'])
  expect(changed.importers).toMatchObject([
    { file: 'gpu_rsmi.so', symbols: expect.arrayContaining(['rsmi_dev_gpu_clk_freq_get']) },
  ])
})
