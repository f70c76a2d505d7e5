import { expect, test } from 'vitest'
import { overrideAdvice, overrideFor, processorOfVersion, versionOf } from './override'

function settingFor(target: string, shipped: string): string | undefined {
  return overrideFor(target, (processor) => shipped.split(' ').includes(processor))?.setting.split('=')[1]
}

test.each([
  ['gfx1031', 'gfx1010 gfx1032 gfx1030', '10.3.0'],
  ['gfx1035', 'gfx1032', '10.3.2'],
  ['gfx90c:xnack-', 'gfx900 gfx906', '9.0.0'],
  ['gfx902', 'gfx90c', '9.0.12'],
  ['gfx1012', 'gfx1010 gfx1030', '10.1.0'],
  ['gfx1012', 'gfx1010 gfx1011', '10.1.1'],
  ['gfx1013', 'gfx1010 gfx1011', '10.1.0'],
  ['gfx1101', 'gfx1100', '11.0.0'],
  ['gfx1103', 'gfx1100 gfx1102', '11.0.2'],
  ['gfx1152', 'gfx1150 gfx1151', '11.5.0'],
  ['gfx1200', 'gfx1201', '12.0.1'],
])('%s with code for %s is told %s', (target, shipped, version) => {
  expect(settingFor(target, shipped)).toBe(version)
})

test.each([
  ['gfx1031', 'gfx1030 gfx1031'],
  ['gfx1031', 'gfx1010 gfx1100'],
  ['gfx1010', 'gfx1011 gfx1012 gfx1013 gfx1030'],
  ['gfx900', 'gfx803 gfx904 gfx906'],
  ['gfx906', 'gfx900 gfx908'],
  ['gfx90a', 'gfx908 gfx90c gfx942'],
  ['gfx950', 'gfx942'],
  ['gfx1100', 'gfx1101 gfx1102'],
  ['gfx1102', 'gfx1100 gfx1101 gfx1103'],
  ['gfx1150', 'gfx1100 gfx1151 gfx1153'],
  ['gfx1250', 'gfx1200 gfx1201'],
  ['gfx1039', 'gfx1030'],
])('%s with code for %s is told nothing', (target, shipped) => {
  expect(settingFor(target, shipped)).toBeUndefined()
})

test('the advice gives the setting, and says that AMD does not support it', () => {
  expect(overrideAdvice('gfx1031', { processor: 'gfx1030', setting: 'HSA_OVERRIDE_GFX_VERSION=10.3.0' })).toMatch(
    /AMD does not support.*HSA_OVERRIDE_GFX_VERSION=10\.3\.0.*gfx1030 on gfx1031/,
  )
})

test.each([
  ['gfx803', '8.0.3'],
  ['gfx90a', '9.0.10'],
  ['gfx1151', '11.5.1'],
])('%s is version %s', (processor, version) => {
  expect([versionOf(processor), processorOfVersion(version)]).toEqual([version, processor])
})

test('what is no processor or version converts to nothing', () => {
  expect(['gfx11-generic', 'amdgcnspirv'].map(versionOf)).toEqual([null, null])
  expect(['', '10.3', '9.0.a', '9.0.16', '0.0.0'].map(processorOfVersion)).toEqual([null, null, null, null, null])
})
