import { sortedDistinct } from '@/lib/collections'
import type { Hook, Installation, Scripts } from '@/lib/facts'
import { install, type Scripted } from '@/lib/scripts/transaction'
import { isKnown, UNKNOWN } from '@/lib/scripts/world'

export function isLoaderConfig(path: string): boolean {
  return /(^|\/)etc\/ld\.so\.conf(\.d\/[^/]+\.conf)?$/.test(path)
}

/** The folders of an ld.so.conf file, as ldconfig(8) reads it. */
export function foldersInLoaderConfig(text: string): string[] {
  return text.split('\n').flatMap((line) => /^\s*(\/[^#\s]*)/.exec(line)?.[1] ?? [])
}

const LONGEST_VALUE = 1024
const PATH = /(?<=^|[\s"'=>(;])(?:\$\{?\w+\}?|\$\([^)\n]{0,200}\)|`[^`\n]{0,200}`)?\/[^\s"'<>;|&()`]*/gm

/** A script's text with the plain variables that it sets filled in. Nothing is run. */
function withVariables(script: string): string {
  const values = new Map<string, string>()
  const lines = script.split('\n').filter((line) => !/^\s*#/.test(line))
  return lines
    .map((line) => {
      const filled = line
        .slice(0, LONGEST_VALUE)
        .replaceAll(/\$\{(\w+)\}|\$(\w+)/g, (whole, braced, bare) => values.get(braced ?? bare) ?? whole)
      const [, name, value] = /^\s*(?:local |export )?(\w+)=["']?([^"'\s;]*)/.exec(filled) ?? []
      if (name && value && value.length < LONGEST_VALUE) values.set(name, value)
      return filled
    })
    .join('\n')
}

type Effects = Pick<Installation, 'libraryFolders' | 'scriptedPaths'>

/** What scripts that cannot be followed may do, as far as their words tell. */
function guessedEffects(scripts: string[]): Effects {
  const texts = scripts.map(withVariables)
  const pathsIn = (text: string): string[] => text.match(PATH) ?? []
  const isPlain = (path: string): boolean => !/[$`]/.test(path)
  const libraryFolders = texts
    .filter((text) => text.includes('ld.so.conf'))
    .flatMap((text) => {
      const folders = pathsIn(text).filter((path) => /\/lib\w*(\/|$)/.test(path) && !/\.so(\.|$)/.test(path))
      return folders.length > 0 ? folders.map((path) => (isPlain(path) ? path : '?')) : '?'
    })
  return { libraryFolders, scriptedPaths: sortedDistinct(texts.flatMap(pathsIn).filter(isPlain)) }
}

export function hookOf(name: string, text: string, environment: Hook['environment'] = {}): Hook {
  return { name, interpreter: /^#![ \t]*([ -~]{1,200})/.exec(text)?.[1] ?? '/bin/sh', text, environment }
}

const CONDA_HOOK = /^bin\/\.[^/]+-(pre-link|post-link|pre-unlink)\.sh$/

/** pacman and conda ship their scripts among the files. conda's prefix is the top of the package. */
export function hookNamedBy(path: string): string | undefined {
  return path === '.INSTALL' ? path : CONDA_HOOK.exec(path)?.[1]
}

const LONGEST_HOOK = 2 ** 16

/** What a first install leaves behind. */
export function effectsOf(build: Scripted): Effects & Pick<Scripts, 'hooks' | 'isFollowed' | 'links' | 'diversions'> {
  const isKept = (text: string): boolean => text.length <= LONGEST_HOOK && isKnown(text)
  const hooks = build.hooks.map((hook) => ({ ...hook, text: isKept(hook.text ?? '') ? hook.text : null }))
  if (hooks.length === 0)
    return { hooks, isFollowed: true, links: [], diversions: [], libraryFolders: [], scriptedPaths: [] }
  const { files, touched, diverted, ...outcome } = install({ ...build, hooks })
  const made = [...files].flatMap(([path, node]) => (node.by && node.exists !== false ? { path, ...node } : []))
  const shipped = new Set([...build.installation.files.names(), ...build.installation.symlinks.map(({ path }) => path)])
  const links = made.filter(
    ({ path, kind, text }) => kind === 'link' && text && isKnown(path + text) && !shipped.has(path.slice(1)),
  )
  const isFollowed = outcome.isFollowed && made.every(({ path, kind }) => kind !== 'link' || isKnown(path))
  const guessed = guessedEffects(isFollowed ? [] : build.hooks.map(({ text }) => text ?? ''))
  const configured = made
    .filter(({ path }) => isLoaderConfig(path) || (!isKnown(path) && path.includes('ld.so.conf')))
    .flatMap(({ text = '', kind }) => (kind === 'file' ? text : UNKNOWN).split('\n'))
    .flatMap((line) => (isKnown(line) ? foldersInLoaderConfig(line) : '?'))
  const others = [...made.filter((each) => !links.includes(each)).map(({ path }) => path), ...touched]
  const isConfiguredOtherwise = [...touched].some((path) => isLoaderConfig(path) && !files.get(path)?.kind)
  return {
    hooks,
    isFollowed,
    links: links.map(({ path, text = '', exists }) => ({ path: path.slice(1), target: text, isSure: exists === true })),
    diversions: sortedDistinct([...diverted].filter(isKnown).map((path) => path.slice(1))),
    libraryFolders: [...configured, ...(isConfiguredOtherwise ? ['?'] : []), ...guessed.libraryFolders],
    // Of a name that is computed, only the folder is known.
    scriptedPaths: sortedDistinct([
      ...others.map((path) => path.replace(/\/[^/]*\0.*/s, '')),
      ...guessed.scriptedPaths,
    ]).filter(Boolean),
  }
}
