import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { corpusPath } from '@/test/support/corpus'
import { ask, LIB, scratch } from './support'

function unpacked(release: string): string {
  const root = scratch.folder({})
  for (const folder of [corpusPath('debian', release), corpusPath('applications', release)]) {
    for (const name of readdirSync(folder)) execFileSync('dpkg-deb', ['-x', join(folder, name), root])
  }
  return root
}

test("trixie lacks comgr as unpacked, and its runtime's fallback has no code for gfx1103", async () => {
  const { problems, gpus } = await ask({ roots: [unpacked('trixie')], gpus: ['RX 6700 XT', 'gfx1012', 'gfx1103'] })
  expect(problems[0]?.message).toBe('libamd_comgr.so.2 is needed and not installed.')
  expect(problems.filter(({ check }) => check === 'target-gap')).toMatchObject([
    { message: 'librocrand.so.1 has no code for gfx1103 (RDNA 3).' },
  ])
  expect(gpus[0]?.libraries.find(({ name }) => name === 'librocrand.so.1')?.state).not.toBe('missing')
})

test("sid's stdgpu needs the old HIP, and ucx's plug-in is well", async () => {
  const root = unpacked('sid')
  const headlineOf = async (path: string): Promise<string> =>
    (await ask({ roots: [root], app: join(root, LIB, path) })).headline
  expect(await headlineOf('libstdgpu_hip.so.0d')).toBe(
    'libamdhip64.so.5 is needed and not installed; there is only libamdhip64.so.6.',
  )
  expect(await headlineOf('ucx/libuct_rocm.so.0')).toMatch(/^No fault was found/)
})
