import { expect, test } from 'vitest'
import { rocminfo, type Agent } from '@/test/fixtures/rocminfo'
import { searchGpus } from '.'
import { readRocminfo } from './rocminfo'

function found(text: string): string[] {
  return searchGpus(text).gpus.map(({ processor, override }) =>
    override ? `${processor} as ${override.reportedAs}` : processor,
  )
}

const PASTES: [string, (text: string) => string][] = [
  ['as it is', (text) => text],
  ['with CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['in colour', (text) => text.replaceAll(/gfx|Name|Agent/g, '\x1b[01;31m\x1b[K$&\x1b[m\x1b[K')],
  ['with colours that lost their escape', (text) => text.replaceAll(/^ *(.+)$/gm, '[37m$1[0m')],
  ['quoted', (text) => text.replaceAll(/^/gm, '> ')],
  ['from a web page', (text) => text.replaceAll(' ', '\u00a0')],
  ['on one line', (text) => text.replaceAll(/\s+/g, ' ')],
  ['through grep', (text) => text.match(/^.*(Name|Chip ID).*$/gm).join('\n')],
]

test.each(PASTES)('%s, it gives each card, and none for the CPU', (_, paste) => {
  const agents: Agent[] = [
    { name: 'gfx1030', product: 'AMD Radeon RX 6600', chip: 0x73ff },
    { name: 'gfx1030', product: 'AMD Radeon RX 6800', chip: 0x73bf },
    { name: 'gfx1030', product: 'AMD Radeon Graphics', chip: 0x15bf },
    { name: 'aie2', product: 'AIE-ML', type: 'DSP' },
  ]
  expect(found(paste(rocminfo(...agents)))).toEqual(['gfx1032 as gfx1030', 'gfx1030', 'gfx1103 as gfx1030'])
  expect(searchGpus(paste(rocminfo()))).toMatchObject({
    gpus: [],
    noGpu: { message: expect.stringMatching(/^ROCm sees no GPU/) },
  })
})

test.each<[string, Agent, string[]]>([
  ['the chip ID goes before the name', { name: 'gfx1030', product: 'Radeon RX 6800', chip: 0x73df }, ['gfx1031 as gfx1030']],
  ['the name tells where the ID does not', { name: 'gfx1100', product: 'Radeon RX 7600', chip: 0x1234 }, ['gfx1102 as gfx1100']],
  ['an ambiguous name may agree', { name: 'gfx1153', product: 'Radeon 840M' }, ['gfx1153']],
  ['an ambiguous name may disagree', { name: 'gfx1100', product: 'Radeon 840M' }, ['gfx1152 as gfx1100', 'gfx1153 as gfx1100']],
  ["a CPU's name tells nothing", { name: 'gfx1100', product: 'AMD Ryzen 9 7950X' }, ['gfx1100']],
  ['an earlier name is no override', { name: 'gfx1037', chip: 0x1506 }, ['gfx1036']],
])('%s', (_, agent, gpus) => expect(found(rocminfo(agent))).toEqual(gpus)) // prettier-ignore

test("an empty marketing name takes neither the next line nor the next agent's", () => {
  const text = rocminfo(
    { name: 'gfx90a', isa: 'gfx90a:sramecc+:xnack-' },
    { name: 'gfx1100', product: 'Radeon RX 7900 XTX' },
  )
  expect(readRocminfo(text).agents).toEqual([
    { targets: ['gfx90a:sramecc+:xnack-'], product: null, node: 1, override: null },
    { targets: ['gfx1100'], product: 'Radeon RX 7900 XTX', node: 2, override: null },
  ])
})

test('marketing names alone give the card', () => {
  const text = rocminfo({ name: 'gfx1100', product: 'Radeon RX 7900 XTX' })
  expect(found(text.match(/^.*Marketing.*$/gm).join('\n'))).toEqual(['gfx1100'])
})

test.each([
  ['\x1b[31mROCk module is NOT loaded, possibly no GPU devices\x1b[0m', 'modprobe'],
  ['ROCk module is loaded\nUnable to open /dev/kfd read-write: Permission denied', 'usermod'],
  ['Unable to open /dev/kfd read-write: No such file or directory', '--device'],
  ['WSL environment detected.\nhsa_init Failed, possibly no supported GPU devices', 'HSA_ENABLE_DXG_DETECTION'],
  ['hsa api call failure at: rocminfo.cc:1329\nCall returned HSA_STATUS_ERROR: A generic error has occurred.', '6.4'],
])('%j leads first to %s', (text, remedy) => expect(searchGpus(text).noGpu.causes[0].remedy).toContain(remedy))

test("lspci's lines name the card that rocminfo does not see", () => {
  const text = `${rocminfo()}\n03:00.0 VGA compatible controller [0300]: AMD Device [1002:7550]`
  expect(searchGpus(text)).toMatchObject({
    gpus: [{ processor: 'gfx1201' }],
    noGpu: { message: expect.stringMatching(/no GPU/) },
  })
})

test.each(['Name: AMD Radeon RX 7900 XTX\ngcnArchName: gfx1100', 'Device Name: Navi 31'])(
  '%j is not from rocminfo',
  (text) => expect(searchGpus(text)).toMatchObject({ gpus: [{ processor: 'gfx1100' }], noGpu: null }),
)
