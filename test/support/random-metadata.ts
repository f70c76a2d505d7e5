// What random packages say of themselves, and what their scripts do.
import fc from 'fast-check'
import type { Access, CmakeFile, CmakeStep, Metadata, Scripts, WheelFacts } from '@/lib/facts'
import { oneOf, rarely, someOf, sometimes } from './random-values'

const CONFIGS = ['rocfft', 'rocblas', 'hip']
const config = oneOf(CONFIGS)
const target = config.map((name) => `roc::${name}`)
const cmakePath = (name: string, file: string) => `usr/lib/cmake/${name}/${name}-${file}.cmake`

const step = fc.oneof<fc.Arbitrary<CmakeStep>[]>(
  target.map((name) => ({ does: 'define', target: name })),
  fc.tuple(target, target).map(([from, to]) => ({ does: 'link', target: from, to, isSure: true })),
  config.map((name) => ({ does: 'include', path: `/${cmakePath(name, 'targets')}`, isSure: true, isRequired: true })),
  fc
    .tuple(config, oneOf([null, '6', '7']))
    .map(([name, version]) => ({ does: 'find', name, version, isExact: false, isSure: true, isRequired: true })),
)

const cmakeFile = fc
  .tuple(config, oneOf(['config', 'config', 'targets', 'config-version']), fc.array(step, { maxLength: 3 }))
  .map(([name, file, steps]): CmakeFile => ({
    path: cmakePath(name, file),
    steps: file === 'config-version' ? [{ does: 'offer', version: '6.4', sharedParts: 1 }] : steps,
  }))

const access = oneOf([0o600, 0o666]).map((mode): Access => ({
  ...{ isFolder: false, mode, user: 'root', group: 'root', uid: 0, gid: 0 },
  paths: ['usr/lib/librocfft.so.1'],
}))

const wheel = fc.constant<WheelFacts>({
  fileName: 'solver-1-py3-none-linux_aarch64.whl',
  infoFolders: ['solver-1.dist-info'],
  format: { version: '1.0', tags: ['py3-none-any'] },
  record: { hasBlankLine: false, unlisted: ['solver/a.py'], absent: [], altered: [] },
})

export function metadata(sonames: string[]): fc.Arbitrary<Metadata> {
  return fc.record({
    wheel: rarely(rarely<WheelFacts | null>(wheel, null), null),
    access: rarely(fc.array(access, { maxLength: 1 }), []),
    accounts: fc.constant<never[]>([]),
    sonames: rarely(fc.constant(sonames), []),
    cmake: fc.uniqueArray(cmakeFile, { maxLength: 2, selector: ({ path }) => path }),
  })
}

const hook = (name: string, text: string) => ({ name, text, interpreter: '/bin/sh', environment: {} })

const opening = fc.record({
  file: fc.constant('usr/lib/a.py'),
  path: oneOf(['librocfft.so.1', 'librocblas.so', '/usr/lib/private/libamdhip64.so.1']),
  isSearched: fc.constant(false),
  isGlobal: sometimes,
  when: oneOf(['import', 'later'] as const),
})

export const scripts: fc.Arbitrary<Scripts> = fc.record({
  hooks: someOf([hook('preinst', 'python3 -V > /etc/a'), hook('postrm', 'rm -f /etc/a')], 2),
  isFollowed: fc.constant(true),
  links: someOf([{ path: 'opt/rocm', target: '/usr', isSure: false }], 1),
  diversions: fc.constant<never[]>([]),
  interpreters: fc.constant<never[]>([]),
  openings: fc.array(opening, { maxLength: 2 }),
})
