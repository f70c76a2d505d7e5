// Reads what loading a CMake file does, without running it: nothing is known of the project that loads it.
import { posix } from 'node:path'
import type { CmakeStep } from '@/lib/facts'
import { commandsIn, type Word } from './commands'
import { and, not, truthOf, UNKNOWN, type Truth } from './conditions'
import { stepsOf } from './steps'

const CMAKE_FILE = /(^|\/)cmake\/.*\.cmake$|(^|\/)(lib(32|64)?|share)\/(?!cmake-\d).*(config|targets)[^/]*\.cmake$/i
const LONGEST_VALUE = 4096
const MOST_STEPS = 20_000
/** Linux, and HIP for AMD's GPUs. */
const PLATFORM = { WIN32: '', MSVC: '', APPLE: '', UNIX: '1', CMAKE_SYSTEM_NAME: 'Linux' }
const ROCM = { HIP_PLATFORM: 'amd' }

/** A file that was not read may do anything. */
export const UNREAD_STEPS: CmakeStep[] = [{ does: 'include', path: UNKNOWN, isSure: false, isRequired: false }]

export function isCmakeFile(path: string): boolean {
  return CMAKE_FILE.test(path)
}

interface Block {
  /** Whether this branch runs, and whether no earlier one of its `if` did. */
  runs: Truth
  isOpen: Truth
  /** The block around it. */
  outer: Truth
  isDefinition: boolean
  /** The `x` of `if(NOT TARGET x)`. */
  lacked?: string | undefined
}

function expanded(text: string, variables: ReadonlyMap<string, string>): string {
  let result = text.replaceAll(/\$ENV\{\w*\}/g, UNKNOWN)
  for (let depth = 0; depth < 4 && result.includes('${'); depth++) {
    let added = 0
    result = result.replaceAll(/\$\{([^${}]*)\}/g, (_, name: string) => {
      const value = variables.get(name) ?? UNKNOWN
      return (added += value.length) > LONGEST_VALUE ? UNKNOWN : value
    })
  }
  return result
}

/** The variable that a command sets, and its value. */
function assignment(name: string, [first = '', ...rest]: string[]): [string, string] | null {
  const [path = UNKNOWN, part = ''] = rest
  if (name === 'set' || name === 'set_and_check') return [first, rest.includes('CACHE') ? UNKNOWN : rest.join(';')]
  if (name === 'unset') return [first, '']
  if (name === 'file' && first.startsWith('GLOB')) return [path, rest.length === 2 ? part : UNKNOWN]
  if (name !== 'get_filename_component') return null
  if (path.includes(UNKNOWN)) return [first, UNKNOWN]
  if (part === 'PATH' || part === 'DIRECTORY') return [first, posix.dirname(path)]
  return [first, part === 'ABSOLUTE' || part === 'REALPATH' ? posix.resolve('/', path) : UNKNOWN]
}

/** What `write_basic_package_version_file` writes. */
function offerIn(source: string): CmakeStep[] {
  const version = /^set\(PACKAGE_VERSION "(\d[\d.]*)"\)/m.exec(source)?.[1]
  if (!version || !source.includes('# This is a basic version file for the Config-mode of find_package().')) return []
  const sharedParts = ['CVF_VERSION_MAJOR', 'CVF_VERSION_MINOR'].filter((name) => source.includes(name)).length
  return [{ does: 'offer', version, sharedParts: source.includes('CVF_VERSION_NO_TWEAK') ? 3 : sharedParts }]
}

export function cmakeStepsIn(file: string, source: string): CmakeStep[] {
  const here = { CMAKE_CURRENT_LIST_FILE: `/${file}`, CMAKE_CURRENT_LIST_DIR: posix.dirname(`/${file}`) }
  const variables = new Map(Object.entries({ ...PLATFORM, ...ROCM, ...here }))
  const steps = offerIn(source)
  const blocks: Block[] = []
  let goesOn: Truth = true
  let definitions = 0
  for (const { name, words: spelled } of commandsIn(source)) {
    const words = spelled.map((word): Word => ({ ...word, text: expanded(word.text, variables) }))
    const texts = words.flatMap(({ text, isQuoted }) => (isQuoted ? text : text.split(';').filter(Boolean)))
    const block = blocks.at(-1)
    const inside: Truth = block ? and(block.outer, block.runs) : true
    const runs = and(inside, goesOn)
    if (['if', 'foreach', 'while', 'macro', 'function'].includes(name)) {
      const isDefinition = name === 'macro' || name === 'function'
      // CMake's own find_dependency is understood where it is called, and so is a stand-in for it.
      const isStandIn = isDefinition && texts[0] === 'find_dependency'
      const isGlobLoop = name === 'foreach' && texts[1] === 'IN' && texts[2] === 'LISTS' && texts.length === 4
      const items = name !== 'foreach' ? [] : isGlobLoop ? [variables.get(texts[3] ?? '') ?? UNKNOWN] : texts.slice(1)
      const item = items.length === 1 && !items[0]?.includes(';') ? items[0] : undefined
      if (name === 'foreach') variables.set(texts[0] ?? '', item ?? UNKNOWN)
      const truth =
        name === 'if' ? truthOf(words, variables) : isStandIn ? false : item?.endsWith('.cmake') ? true : null
      blocks.push({
        runs: truth,
        isOpen: not(truth),
        outer: inside,
        isDefinition,
        lacked: truth === 'fresh' && texts.length === 3 ? texts[2] : undefined,
      })
      definitions += Number(isDefinition)
    } else if (block && (name === 'elseif' || name === 'else')) {
      const truth = name === 'else' ? true : truthOf(words, variables)
      block.runs = and(block.isOpen, truth)
      block.isOpen = and(block.isOpen, not(truth))
    } else if (/^end(if|foreach|while|macro|function)$/.test(name)) {
      definitions -= Number(blocks.pop()?.isDefinition ?? false)
    } else if (name === 'return') {
      // An export file returns early only if all its targets are there already.
      const isGuard = variables.has('_cmake_targets_defined') || variables.has('_targetsDefined')
      if (definitions === 0 && !isGuard) goesOn = and(goesOn, not(inside))
    } else if (name === 'message') {
      if (
        texts[0] === 'FATAL_ERROR' &&
        block?.lacked?.includes('::') &&
        block.runs === 'fresh' &&
        and(block.outer, goesOn) === true
      )
        steps.push({ does: 'expect', target: block.lacked })
    } else if (runs !== false) {
      const [variable, value] = assignment(name, texts) ?? []
      if (variable !== undefined && value !== undefined) {
        const isSettled = inside === true || inside === 'fresh' || variables.get(variable) === value
        if (!(variable in ROCM)) variables.set(variable, isSettled && value.length <= LONGEST_VALUE ? value : UNKNOWN)
        continue
      }
      // Any other command may write to a variable that it names, as `list` and `string` do.
      for (const text of texts) if (variables.has(text) && !(text in ROCM)) variables.set(text, UNKNOWN)
      for (const step of stepsOf(name, texts, runs)) steps.push(step)
      if (steps.length > MOST_STEPS) return UNREAD_STEPS
    }
  }
  return steps
}
