import type { AttributedBuild } from '@/lib/release/attribution'
import type { Presence } from '@/lib/release/installing/presence'
import { policyFor } from '@/lib/policy'
import { stackOf, type Stack } from '@/lib/release/stack'
import type { Contents } from '@/lib/facts'
import { filesOf, resolutionsOf, targetState, type ListedFile, type Resolution } from '@/lib/output/installed'
import { figure } from '@/lib/words'
import { table } from '@/lib/output/terminal'

interface Installed {
  package: string
  architecture: string
  files: (ListedFile & { targetState: Presence | null })[] | null
  binaries: { path: string; loads: Resolution[] | null }[]
}

function installedPackage(stack: Stack, build: AttributedBuild): Installed {
  const files = filesOf(build)
  return {
    package: build.name,
    architecture: build.architecture,
    files: files && files.map((file) => ({ ...file, targetState: targetState(stack, build, file) })),
    binaries: stack.consumers
      .filter((each) => each.build === build && build.binaries.some((file) => file === each.file))
      .map((each) => ({ path: each.file.path, loads: resolutionsOf(stack, each) })),
  }
}

/** The inputs, installed together. */
export function installed(contents: Contents, complete: boolean): Installed[] {
  const stack = stackOf({ ...contents, complete, policy: policyFor({}) })
  return stack.builds.map((build) => installedPackage(stack, build))
}

const LINK_NOTES = {
  present: '',
  absent: '  (dangling)',
  outside: '  (outside the inputs)',
  unknown: '  (not checked)',
}
const MISSES = { system: 'system', 'not-found': 'not found', unknown: 'not checked' }

function loadRow({ name, status, path, package: holder, through }: Resolution): string[] {
  const place = `${path} (${holder})`
  if (status === 'found') return [name, through === null ? place : `${place}, when ${through} loads it`]
  return [name, path === null ? MISSES[status] : `${MISSES[status]}; the inputs hold ${place}`]
}

function packageLines({ package: name, files, binaries }: Installed): string[] {
  if (!files) return [`The files of ${name} are not known.`]
  const rows = files.map(({ path, kind, bytes, executable, target, targetState: state }) => [
    executable ? 'executable' : kind,
    bytes === null ? '' : `${figure(bytes)} B`,
    state ? `${path} -> ${target}${LINK_NOTES[state]}` : path,
  ])
  return [
    `Files of ${name}`,
    ...table(rows, '  '),
    ...binaries.flatMap(({ path, loads }) =>
      loads?.length ? [`  ${path} loads`, ...table(loads.map(loadRow), '    ')] : [],
    ),
  ]
}

/** What `scan --files` adds. */
export function installedText(packages: Installed[]): string[] {
  return packages.flatMap((each) => ['', ...packageLines(each)])
}
