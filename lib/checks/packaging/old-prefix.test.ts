import { expect, test } from 'vitest'
import { remedies } from '@/test/support/checks'
import { findings } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

test('fires for a package that stayed behind, and not for versions side by side', async () => {
  const under = (name, version, Depends = 'libc6') =>
    packed(name, { files: { [`opt/rocm-${version}/share/${name}`]: 'text' }, fields: { Depends } })
  const core = await under('rocm-core', '6.4.1')
  const behind = (...builds) => findings('old-prefix', [core, ...builds])
  expect(behind(await under('rocblas', '6.4.0', 'rocm-core'))).toMatchObject([{ items: ['opt/rocm-6.4.0'] }])
  expect(behind(await under('rocblas', '6.4.1', 'rocm-core'))).toEqual([])
  expect(
    behind(await under('rocm-core6.4.0', '6.4.0'), await under('rocblas6.4.0', '6.4.0', 'rocm-core6.4.0')),
  ).toEqual([])
})

const under = (name, prefix, fields = {}) => packed(name, { files: { [`${prefix}/share/${name}`]: 'text' }, fields })

test('spares versions side by side that provide the same name', async () => {
  const version = async (each) => [
    await under(`rocm-core${each}`, `opt/rocm-${each}`, { Provides: 'rocm-core' }),
    await under(`rocblas${each}`, `opt/rocm-${each}`, { Depends: 'rocm-core' }),
  ]
  const older = await version('6.3.0')
  const newer = await version('6.4.1')
  expect(findings('old-prefix', [...older, ...newer])).toEqual([])
  expect(findings('old-prefix', [older[1]!, ...newer])).toHaveLength(1)
})

test.each([
  ['7.10', 1],
  ['7.11', 0],
])("knows TheRock's core-%s", async (version, count) => {
  const builds = [
    await under('amdrocm-base', 'opt/rocm/core-7.11'),
    await under('amdrocm-blas', `opt/rocm/core-${version}`, { Depends: 'amdrocm-base' }),
  ]
  expect(findings('old-prefix', builds)).toHaveLength(count)
})

test('says what to do', async () => {
  const builds = [
    await under('rocm-core', 'opt/rocm-6.4.1'),
    await under('rocblas', 'opt/rocm-6.4.0', { Depends: 'rocm-core' }),
  ]
  expect(remedies(findings('old-prefix', builds))).toEqual({ 'other-prefix': 'Rebuild rocblas for /opt/rocm-6.4.1.' })
})
