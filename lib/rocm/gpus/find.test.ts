import { expect, test } from 'vitest'
import { findGpus, gpuOf, isKnownGpu, KNOWN_GPUS } from '.'
import { allNames } from './names'
import { GPU_NAMES } from './table'

function found(text: string): string {
  return findGpus(text)
    .map(({ processor }) => processor)
    .join(' ')
}

/** The texts that must give exactly these processors, in this order. */
const ANSWERS: Record<string, string[]> = {
  gfx803: ['RX 560', 'RX 550', 'rx580', 'RX 580 2048SP', 'Polaris 11', 'POLARIS10', 'Radeon RX 550 / 550 Series', 'Ellesmere', 'ASUS Phoenix Radeon RX 550 4GB', 'ROG Strix RX 570', 'Strix, RX 580', '[Radeon RX 470/480/570/570X/580/580X/590]'],
  gfx900: ['MI25', 'Vega 56', 'Radeon RX Vega 64'],
  gfx902: ['Radeon Vega 10 Graphics', 'AMD Ryzen 5 3500U with Radeon Vega Mobile Gfx', 'AMD Ryzen 3 2200G with Radeon Vega 8 Graphics'],
  gfx904: ['Radeon Pro Vega 20'],
  gfx906: ['Radeon VII', 'AMD Instinct MI50/MI60'],
  gfx90a: ['MI250', 'mi 210', 'AMD Instinct MI250X / MI250'],
  gfx90c: ['5700G', 'AMD Ryzen 7 PRO 4750U with Radeon Graphics', 'Ryzen 7 7730U', 'Cezanne', 'Ryzen 5 5500U'],
  gfx942: ['MI300X', 'MI300', '8x MI325X'],
  gfx950: ['MI350P', 'AMD Instinct™ MI355X'],
  gfx1010: ['RX 5600', 'RX 5600M', '5700 XT', '5600XT', 'W5700X'],
  gfx1011: ['Radeon Pro 5600M'],
  gfx1012: ['RX 5500', 'RX 5300M'],
  gfx1030: ['RX 6800', 'RX 6800 XT', 'W6800', 'sienna_cichlid', 'Ryzen 7 5700X + RX 6800'],
  gfx1031: ['Sapphire RX 6700 XT 12GB', 'RX6700XT', 'Navi 22', 'navi22', 'RX 6800M', 'rx 6800 m', 'RX 6750 GRE 12 GB', '1002:73df', '[1002:73DF]', '0x73df', '73df', 'PCI\\VEN_1002&DEV_73DF&SUBSYS_E4451DA2'],
  gfx1032: ['RX 6600M', 'RX 6800S', 'RX 6700S', 'RX 6750 GRE 10G', 'RX 6600 x 2', 'Intel Core i5-7600 with an RX 6600'],
  gfx1033: ['Steam Deck', 'AMD Custom APU 0405'],
  gfx1035: ['Rembrandt', '680M', 'Ryzen 7 6800H', 'Ryzen 7 7735HS', 'Ryzen 5 6600U'],
  gfx1036: ['610M', 'Ryzen 5 7600', 'R5 7600', 'AMD Ryzen 9 7900 12-Core Processor', '7900X', '7800X3D', 'Ryzen 5 7520U', 'Ryzen 9 7945HX'],
  gfx1100: ['RX 7900M', '7900xtx', 'XFX Speedster MERC310 7900 XTX 24GB', 'Radeon™ PRO W7900', 'Ryzen 5 7500F, RX 7900 GRE'],
  gfx1101: ['RX 7700', 'RX 7800M', 'RX 7700 XT'],
  gfx1102: ['RX 7600', 'RX 7600S', '7600S', 'RX 7700S', 'RX 7600M XT', 'GV-R76GAMING Radeon RX 7600 8G'],
  gfx1103: ['7840U', '8845HS', '8700G', 'Phoenix', 'Hawk Point', 'AMD Ryzen 7 PRO 7840U w/ Radeon 780M Graphics', 'Ryzen 7 H 260', 'Ryzen Z1 Extreme'],
  gfx1150: ['AI 9 365', 'HX 370', 'AMD Ryzen AI 9 HX PRO 375', 'Strix Point'],
  gfx1151: ['AMD RYZEN AI MAX+ 395 w/ Radeon 8060S', 'AI Max 385', 'AI Max 390', 'Ryzen AI Max+ PRO 395', 'Strix Halo'],
  gfx1152: ['AMD Ryzen AI 5 340 w/ Radeon 840M', 'Ryzen AI 7 PRO 450'],
  gfx1153: ['AMD Ryzen AI 7 445 w/ Radeon 840M', 'AMD Ryzen AI 5 330 w/ Radeon 820M'],
  gfx1201: ['R9700', 'RX 9070 XT'],
  gfx1250: ['MI450', 'gfx1250'],
  'gfx1152 gfx1153': ['Radeon 840M'],
  'gfx1031 gfx1032': ['RX 6750 GRE', 'RX 6700/6600'],
  'gfx902 gfx90c': ['Vega 8'],
  'gfx1102 gfx1036': ['7600'],
  'gfx1100 gfx1036': ['7900'],
  'gfx1036 gfx1100': ['Ryzen 9 7950X + Radeon RX 7900 XTX'],
  '': ['', ' ', 'Radeon Graphics', 'AMD Radeon(TM) Graphics', '5700X', '7500F', '5600X', 'Ryzen 7 5700', 'Ryzen 5 5600', 'AMD Ryzen 5 5600XT 6-Core Processor', 'Ryzen 7 8700F', 'RX 530', 'RX 56000', 'RX 7900S', 'Radeon HD 7700', 'Radeon HD 7700M/7800M', 'GeForce GTX 780M', 'Core i5-7600', 'Phoenix Technologies', 'ROG Strix', '10de:73df', '1002:ab28', 'constructor'],
} // prettier-ignore

test.each(Object.entries(ANSWERS).flatMap(([answer, texts]) => texts.map((text) => [text, answer])))(
  '%j is %j',
  (text, answer) => expect(found(text)).toBe(answer),
)

test.each([
  ['RX 79', 'gfx1100'],
  ['RX 790', 'gfx1100'],
  ['rx 7900 x', 'gfx1100'],
  ['Ryzen 7 884', 'gfx1036 gfx1103'],
  ['MI30', 'gfx942'],
  ['rembr', 'gfx1035'],
  ['gfx120', 'gfx1200 gfx1201'],
  ['rdna4', 'gfx1200 gfx1201'],
])('the start %j suggests %s', (text, answer) => expect(found(text)).toBe(answer))

const AMD = 'Advanced Micro Devices, Inc. [AMD/ATI]'
const NO_GPUS = `00:00.0 Host bridge: Advanced Micro Devices, Inc. [AMD] Renoir/Cezanne Root Complex
00:02.0 VGA compatible controller: Intel Corporation Device 7480 (rev 04)
01:00.0 3D controller: NVIDIA Corporation GK104M [GeForce GTX 780M] (rev a1)
02:00.0 PCI bridge: ${AMD} Navi 10 XL Upstream Port of PCI Express Switch (rev c1)
03:00.1 Audio device: ${AMD} Navi 21/23 HDMI/DP Audio Controller
\tSubsystem: ${AMD} Navi 21/23 HDMI/DP Audio Controller
\tMemory at fca20000 (32-bit, non-prefetchable) [size=680M]
03:00.2 USB controller: ${AMD} Navi 21 USB
c1:00.1 Audio device: ${AMD} Rembrandt Radeon High Definition Audio Controller`

test.each([
  [[], ''],
  [[`VGA compatible controller: ${AMD} Ellesmere [Radeon RX 470/480/570/570X/580/580X/590] (rev e7)`], 'gfx803'],
  [[`VGA compatible controller: ${AMD} Navi 22 [Radeon RX 6700/6700 XT/6750 XT / 6800M/6850M XT] (rev c1)`, `VGA compatible controller: ${AMD} Raphael (rev c2)`], 'gfx1031 gfx1036'],
  [[`Display controller: ${AMD} Navi 33 [Radeon RX 7700S/7600S] (rev c1)`, `VGA compatible controller: ${AMD} Phoenix1 (rev c2)`], 'gfx1102 gfx1103'],
  [[`Display controller: ${AMD} Strix [Radeon 880M / 890M] (rev c1)`], 'gfx1150'],
  [[`Display controller: ${AMD} Strix Halo [Radeon Graphics / Radeon 8050S Graphics / Radeon 8060S Graphics]`], 'gfx1151'],
  [[`Display controller: ${AMD} Krackan [Radeon 840M / 860M Graphics]`], 'gfx1152'],
  [[`VGA compatible controller: ${AMD} Vega 10 XL/XT [Radeon RX Vega 56/64] (rev c3)`], 'gfx900'],
  [[`VGA compatible controller: ${AMD} Cezanne [Radeon Vega Series / Radeon Vega Mobile Series]`], 'gfx90c'],
  [[`VGA compatible controller: ${AMD} Device 7550 (rev c0)`], 'gfx1201'],
  [[`Processing accelerators [1200]: ${AMD} Device [1002:74a1]`], 'gfx942'],
  [['0300: 1002:744c (rev c8)', '0403: 1002:ab30'], 'gfx1100'],
  [[`VGA compatible controller: ${AMD} Cape Verde XT [Radeon HD 7770/8760 / R7 250X]`], ''],
])('lspci with %j gives %j', (devices, answer) => {
  const report = [NO_GPUS, ...devices.map((device, index) => `0000:0${index + 4}:00.0 ${device}`)].join('\n')
  expect(found(report)).toBe(answer)
  expect(found(`\uFEFF${report.replaceAll('\n', '\r\n')}\r\n`)).toBe(answer)
}) // prettier-ignore

test.each([
  ['AMD Ryzen 7 8845HS w/ Radeon 780M Graphics', 'gfx1103'],
  ['AMD Ryzen 7 5700X 8-Core Processor', ''],
  ['Intel(R) Core(TM) i5-7600 CPU @ 3.50GHz', ''],
])('/proc/cpuinfo of an %s gives %j', (model, answer) => {
  const core = `processor\t: 0\nmodel name\t: ${model}\nmicrocode\t: 0x1506\ncpu MHz\t\t: 5500.000\nbogomips\t: 7600.00\n\n`
  expect(found(core.repeat(16))).toBe(answer)
})

function agent(name: string, marketingName: string, chip: number): string {
  return `*******\nAgent 1\n*******
  Name:                    ${name}
  Marketing Name:          ${marketingName}
  Cache Info:
    L2:                      6400(0x1900) KB
  Chip ID:                 ${chip}(0x${chip.toString(16)})
  BDFID:                   5700\n`
}

const CPU = agent('AMD Ryzen 9 7950X 16-Core Processor', 'AMD Ryzen 9 7950X 16-Core Processor', 0)
const CARD = `${agent('gfx1100', 'Radeon RX 7900 XTX', 0x744c)}      Name: amdgcn-amd-amdhsa--gfx11-generic\n`

test.each([
  ['a card beside an APU', CPU + CARD + agent('gfx1036', 'AMD Radeon Graphics', 0x164e), 'gfx1100 gfx1036'],
  ['a card, with the APU switched off', CPU + CARD, 'gfx1100'],
  ['a card under an override', CPU + agent('gfx1030', 'AMD Radeon RX 6700 XT', 0x73df), 'gfx1031'],
  ['a CPU alone', CPU, ''],
])('rocminfo of %s', (_, report, answer) => expect(found(report)).toBe(answer))

test('each name and PCI ID of the table finds its own processor', () => {
  const lost = allNames().filter(
    ({ text, processor }) =>
      !found(text)
        .split(' ')
        .includes(processor ?? ''),
  )
  expect(lost).toEqual([])
  for (const [processor, { ids = '' }] of Object.entries(GPU_NAMES))
    for (const id of ids.split(' ')) expect(found(`1002:${id}`)).toBe(processor)
})

test('the product that was asked for comes first', () => {
  expect(findGpus('6850M XT')[0].products).toEqual(['Radeon RX 6850M XT', ...gpuOf('gfx1031').products])
})

test('a target that LLVM lacks is not a known GPU', () => {
  expect(findGpus('gfx9999')).toMatchObject([{ processor: 'gfx9999', known: false }])
  expect(KNOWN_GPUS.filter(({ known }) => !known)).toEqual([])
  expect(['gfx90a:xnack+', 'gfx11-generic', 'gfx909', 'gfx1039'].map(isKnownGpu)).toEqual([true, true, true, false])
})
