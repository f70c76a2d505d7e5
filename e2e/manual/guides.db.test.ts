import { onTestFinished, test } from 'vitest'
import { packagePath } from '@/lib/paths'
import { zip } from '@/test/fixtures/archives'
import { hipLibrary } from '@/test/fixtures/hip'
import { scratchDatabase } from '@/test/support/database'
import { LIB, rocmIn, scratch } from '../doctor/support'
import { rocmHealth } from '../support/product'
import { testDebianGuides } from './debian-guides'
import { followGuide } from './follow'
import { MADE_PACKAGES } from './made-packages'

testDebianGuides(MADE_PACKAGES)

test('the doctor finds the gap, and the override that it suggests closes it', () => {
  const libraries = { 'libhiprand.so.1': null }
  return followGuide('docs/doctor.md', { cwd: scratch.folder(rocmIn(`system/${LIB}`, libraries)) })
})

test('one who ships a binary sees where it runs, what each GPU costs, and which GPU an environment lacks', async () => {
  const targets = ['gfx90a', 'gfx1100', 'gfx1101']
  const torch = hipLibrary({ soname: 'libtorch_hip.so', targets, needed: ['libamdhip64.so.6'], codeObjectVersion: 5 })
  const METADATA = 'Name: myapp\nVersion: 1.0\n'
  const cwd = scratch.folder({
    'myapp-1.0-py3-none-linux_x86_64.whl': zip({
      'myapp/libtorch_hip.so': torch,
      'myapp-1.0.dist-info/METADATA': METADATA,
    }),
    ...rocmIn('venv/lib/python3.12/site-packages/torch/lib', { 'libtorch_hip.so': torch }),
  })
  const { url, drop } = await scratchDatabase()
  onTestFinished(drop)
  const env = { DATABASE_URL: url, ROCM_HEALTH_DATA: scratch.folder({}) }
  await rocmHealth(['import', packagePath('prisma', 'sample.rhx')], env)
  await followGuide('docs/ship-a-binary.md', { cwd, env })
}, 300_000)
