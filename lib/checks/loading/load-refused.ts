import { distinct } from '../../collections'
import { loadOf } from '../../release/loading/graph'
import { ownFaultOf } from '../../release/loading/load-faults'
import { isMetAlone, refusalsOf, type Refusal, type RefusalKind } from '../../release/loading/refusals'
import type { Consumer } from '../../release/binaries'
import { consumersIn, type Stack } from '../../release/stack'
import { listed } from '../../words'
import { subjectOf, type Observation, type StateCheck } from '../check'
import { defectsOf, type DefectFields } from '../defects'
import type { Named, Wording } from '../wording'

type Fields = Named & { clause: string }
type Kinds = Record<RefusalKind, Fields> & { 'cut-short': DefectFields }

function wording(when: string, remedy: (name: string) => string): Wording<Fields> {
  return {
    when,
    message: ({ name, clause }) => `${name} ${clause}.`,
    remedy: ({ name = 'the binary' }) => remedy(name),
    owner: (source) => ({ remedy: `Reinstall ${source}. If that does not help, get another build of it.` }),
  }
}

/** A version whose symbols are missing too is told with them, by `dependency-unresolved`. */
function isToldElsewhere(stack: Stack, { kind, at, item }: Refusal): boolean {
  return (
    kind === 'missing-version' &&
    ownFaultOf(stack, at).imports.some(({ from, version }) => item === `${from}@${version}`)
  )
}

/** The clause as it follows the name of the binary that is loaded. */
function clauseFor(stack: Stack, root: Consumer, { at, clause }: Refusal): string {
  const chain = loadOf(stack, root).chains.get(at)?.slice(1) ?? []
  return [...chain.map(({ name }) => `needs ${name}`), clause].join(', which ')
}

export const loadRefused: StateCheck<Kinds> = {
  id: 'load-refused',
  title: 'Refused by the loader',
  severity: 'blocker',
  explanation:
    "glibc's loader finds a file and refuses it, for its headers, its segments or its symbol versions. It is a warning where only some systems refuse it, or only `dlopen` does and the library is not a plug-in.",
  kinds: {
    misaligned: wording(
      'For a misaligned segment',
      (name) => `Link ${name} again with the default \`max-page-size\`, and run \`strip\` before \`patchelf\`.`,
    ),
    'bad-header': wording('For a bad ELF header', (name) => `Build ${name} again, with a linker for Linux.`),
    'other-machine': wording(
      'For another architecture',
      (name) => `Build ${name} for the architecture that its package states.`,
    ),
    'cut-short': {
      when: 'For a library that is cut short',
      message: ({ name, cause }) => `${name} is cut short, so no program can load it: ${cause}.`,
      remedy: () => 'Build the package again, and check that the disk does not fill up.',
    },
    relr: wording(
      'For DT_RELR',
      (name) => `Link ${name} with \`-z pack-relative-relocs\`, and not \`--pack-dyn-relocs\`.`,
    ),
    interpreter: wording('For a loader that is not there', (name) => `Link ${name} without \`--dynamic-linker\`.`),
    'not-a-library': wording('For a file that is no library', () => 'Ship the library itself under that name.'),
    'missing-version': wording(
      'For a missing version',
      (name) => `Rebuild ${name} against the libraries of this release.`,
    ),
    unversioned: wording('For a library without versions', () => 'Link the needed library with its version script.'),
    'unversioned-binding': {
      ...wording(
        'If the glibc is not known',
        () => 'Link the needed library with its version script, or state the glibc under `system` in the policy.',
      ),
      doubt: (packages) => `Cannot tell whether ${listed(packages)} loads without knowing the glibc.`,
    },
    'private-version': wording('For GLIBC_PRIVATE', () => "Use only glibc's public functions."),
    'other-copy': wording(
      'For another copy of a library',
      () => 'Remove that copy, or take its folder off the run path.',
    ),
    'no-dlopen': wording('For `-z nodlopen`', () => 'Link without that flag.'),
    'static-tls': wording('For static TLS', () => 'Compile with `-ftls-model=global-dynamic`.'),
    'text-relocations': wording('For text relocations', (name) => `Compile all of ${name} with \`-fPIC\`.`),
  },
  reference: 'https://sourceware.org/git/?p=glibc.git;a=blob;f=elf/dl-load.c',
  onApplications: 'blocker',
  inspect: (stack, build) => [
    ...defectsOf(stack, build, 'cut-short'),
    ...consumersIn(stack, build).flatMap((root): Observation<Kinds> | [] => {
      const all = refusalsOf(stack, root).filter(
        (each) => (each.at === root || !isMetAlone(stack, each)) && !isToldElsewhere(stack, each),
      )
      const sure = all.filter(({ isSure }) => isSure)
      const doubtful = all.filter(({ kind }) => kind === 'unversioned-binding')
      const told = sure.length > 0 ? sure : distinct([...doubtful, ...(root.isApplication ? [] : all)])
      const [first] = told
      if (!first) return []
      const [clause = '', ...others] = distinct(told.map((each) => clauseFor(stack, root, each)))
      return {
        subject: subjectOf(root),
        severity: first.isSure ? 'blocker' : 'warning',
        kind: first.kind,
        fields: { name: root.name, clause },
        items: told.map(({ item }) => item),
        details: [root.file.path, ...others.map((other) => `It also ${other}`)],
        hurts: first.isSure ? [root] : [],
      }
    }),
  ],
}
