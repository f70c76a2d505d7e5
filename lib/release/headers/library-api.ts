import { isDeepStrictEqual } from 'node:util'
import { groupBy, oncePer, oncePerAll, oncePerText } from '../../collections'
import { declarationsOf, librariesOf } from '../../facts'
import { baseName, isMangled } from '../../facts/cxx-names'
import type { Declaration, HeaderFailure } from '../../facts/declarations'
import { EXTERN_TEMPLATE, LEFT_TO_LIBRARY, PARTLY_LEFT } from '../../facts/mentions'
import { derived } from '../../memo'
import { componentOfFolder, hasLibrary } from '../../rocm/components'
import type { AttributedBuild } from '../attribution'
import type { Member } from '../binaries'
import type { Stack } from '../stack'
import { headerPackages, headersNamed, isUntied, membersFitting } from './header-packages'
import { scopeOfName } from './scope'
import { declarationFor, declaresSymbol, hasCode, isKeyed } from './symbols'

/** What a release's headers say of one library. */
export interface LibraryApi {
  /** The packages whose headers declare some of its exports. */
  packages: AttributedBuild[]
  declarations: Declaration[]
  /** The headers that may be its own and did not parse. */
  failures: HeaderFailure[]
}

const declared = oncePer(declarationsOf)

/** An SDK holds the headers of many components, and HIP's types are HIP's there too. */
function asSeenFrom(stack: Stack, member: Member, build: AttributedBuild): (header: string) => boolean {
  const others = membersFitting(stack, build)
    .filter((other) => other.component !== member.component)
    .map(({ component }) => component)
  return oncePerText((header) => !others.includes(componentOfFolder(header, stack.componentNames) ?? ''))
}

/** Where two packages declare one thing, the one that owns it speaks. */
function merged(declarations: Declaration[]): Declaration[] {
  const identity = (each: Declaration): string => `${each.kind} ${each.name} ${'symbol' in each ? each.symbol : ''}`
  return [...groupBy(declarations, identity).values()].map((same) => same.find(({ own }) => own) ?? same[0])
}

interface Part extends Omit<LibraryApi, 'packages'> {
  build: AttributedBuild
  describes: boolean
}

const partsOf = derived((stack: Stack, member: Member): Part[] =>
  headerPackages(stack, member).fitting.flatMap((build) => {
    if (!build.api) return []
    const isOwn = asSeenFrom(stack, member, build)
    const declarations = declared(build.api).map((each) => (isOwn(each.header) ? each : { ...each, own: false }))
    const own = declarations.filter((each) => each.own)
    const describes = member.file.exports
      .names()
      .some((name) => declaresSymbol(own, name) || leavesToLibrary(build, own, name) !== false)
    return { build, describes, declarations, failures: build.api.failures.filter(({ header }) => isOwn(header)) }
  }),
)

/**
 * Whether no library, within the release or outside it, answers for a package's types. HIP's headers are HIP's even
 * where its library was left out.
 */
const isHeaderOnly = derived((stack: Stack, build: AttributedBuild): boolean => {
  if (build.links.length > 0 || librariesOf(build).length > 0) return false
  if (isUntied(stack, build)) return !hasLibrary(build.component)
  const parts = membersFitting(stack, build).flatMap((member) =>
    partsOf(stack, member).filter((part) => part.build === build),
  )
  return parts.length > 0 && parts.every(({ describes, failures }) => !describes && failures.length === 0)
})

/** The types of such a header count for each library that reaches them. */
const isShared = derived((stack: Stack, header: string) =>
  headersNamed(stack, header).some(({ build }) => isHeaderOnly(stack, build)),
)

const lastApis = oncePerAll<{ api: LibraryApi }>()

/** Most changes of a release leave a library's API as it was. It then stays one object, and so is compared only once. */
function unlessSame({ file }: Member, api: LibraryApi): LibraryApi {
  const last = lastApis([file, ...api.packages], () => ({ api }))
  if (!isDeepStrictEqual([last.api.failures, last.api.declarations], [api.failures, api.declarations])) last.api = api
  return last.api
}

export const apiOf = derived((stack: Stack, member: Member): LibraryApi => {
  const parts = partsOf(stack, member)
  const describing = parts.filter(({ describes }) => describes)
  return unlessSame(member, {
    packages: describing.map(({ build }) => build),
    declarations: merged(describing.flatMap(({ declarations }) => declarations)).map((each) =>
      !each.own && isShared(stack, each.header) ? { ...each, own: true } : each,
    ),
    failures: parts.flatMap(({ failures }) => failures),
  })
})

const mentionsOf = oncePer((build: AttributedBuild) => new Set(build.api?.mentions.names()))

export function mentions({ packages }: LibraryApi, name: string): boolean {
  return packages.some((build) => mentionsOf(build).has(name))
}

const hasTemplates = oncePer((build: AttributedBuild) =>
  [...mentionsOf(build)].some((name) => name.includes(LEFT_TO_LIBRARY)),
)

function leavesToLibrary(build: AttributedBuild, declarations: Declaration[], symbol: string): boolean | null {
  if (!isMangled(symbol) || !hasTemplates(build)) return false
  const name = baseName(symbol).replace(/operator\(\w+\)$/, 'operator')
  const has = (text: string): boolean => mentionsOf(build).has(text)
  const isExtern = [name, scopeOfName(name).slice(0, -2)].some((each) => has(each + EXTERN_TEMPLATE))
  // Another header, which was parsed apart, may hold the definition.
  if (has(name + LEFT_TO_LIBRARY) && hasCode(declarations, name)) return null
  if (has(name + LEFT_TO_LIBRARY) || (isExtern && declaresSymbol(declarations, symbol))) return true
  return has(name + PARTLY_LEFT) || isExtern ? null : false
}

/**
 * Whether programs take a weak symbol from the library, since the headers declare it and do not define it. Null where
 * they define only some overloads or instances of its name.
 */
export function isLeftToLibrary({ packages, declarations }: LibraryApi, symbol: string): boolean | null {
  const answers = packages.map((build) => leavesToLibrary(build, declarations, symbol))
  if (answers.includes(true) || isKeyed(declarations, symbol)) return true
  const declared = declarationFor(declarations, symbol)
  // castxml gives an instance that inline code uses as it gives a function without a body.
  if (
    declared?.line &&
    declared.kind === 'function' &&
    !declared.name.includes('<') &&
    !hasCode(declarations, declared.name)
  )
    return true
  return answers.includes(null) ? null : false
}

/** Whether the headers name a symbol, and each namespace and class around it, in text that gave no declaration. */
export function isMentioned({ packages }: LibraryApi, symbol: string): boolean {
  const parts = baseName(symbol).split('::')
  const wanted = parts.map((part, at) => (at < parts.length - 1 ? `${part}::` : part))
  return wanted.every((name) => packages.some((build) => mentionsOf(build).has(name)))
}

/** Whether a symbol is an instance of a template whose code the headers leave to the library. */
function isDeclaredInstance(api: LibraryApi, symbol: string): boolean {
  const isTemplate = (part: string): boolean =>
    ['I', 'B5cxx11I'].some((opening) => symbol.includes(`${part.length}${part}${opening}`)) &&
    api.packages.some((build) => mentionsOf(build).has(`${part}<>`))
  return isMangled(symbol) && baseName(symbol).split('::').some(isTemplate) && isMentioned(api, symbol)
}

/** Whether a header declares a symbol. Null where headers are lacking, did not parse or name it out of the compiler's sight. */
export function isDeclared(api: LibraryApi, symbol: string): boolean | null {
  const { packages, declarations, failures } = api
  const declared = declarationFor(declarations, symbol)
  if (declared?.kind === 'function' && declared.access === 'private' && !declared.inlined) return false
  if (declaresSymbol(declarations, symbol) || isDeclaredInstance(api, symbol) || isLeftToLibrary(api, symbol))
    return true
  const word = baseName(symbol).replace(/.*::/, '')
  const mayDeclare = (build: AttributedBuild): boolean =>
    mentionsOf(build).has(word) && (isMangled(symbol) || !mentionsOf(build).has(`${word}{}`))
  const isSure = packages.length > 0 && failures.length === 0 && !packages.some(mayDeclare)
  return isSure ? false : null
}
