import { consumersIn } from '../../release/stack'
import { subjectOf, type StateCheck } from '../check'
import type { Named, Wording } from '../wording'

const wording: Wording<Named> = {
  message: ({ name }) => `${name} asks for an executable stack.`,
  remedy: ({ name = 'the binary' }) => `Link ${name} with \`-Wl,-z,noexecstack\`.`,
}

export const execStack: StateCheck<Record<'library' | 'program', Named>> = {
  id: 'exec-stack',
  title: 'Executable stack',
  severity: 'blocker',
  explanation:
    'The library asks for an executable stack. From version 2.41, glibc refuses to `dlopen` such a library. It is a warning for a program, which still starts, with one defence fewer.',
  kinds: {
    library: {
      ...wording,
      owner: (source) => ({
        details: ['From version 2.41, glibc refuses to open such a library at run time.'],
        remedy: `If a program cannot open it, update ${source}, or set GLIBC_TUNABLES=glibc.rtld.execstack=2 for that program.`,
        isWarning: true,
      }),
    },
    program: wording,
  },
  reference: 'https://sourceware.org/glibc/manual/latest/html_node/Dynamic-Linking-Tunables.html',
  inspect: (stack, build) =>
    consumersIn(stack, build)
      .filter(({ file }) => file.execStack)
      .map((member) => ({
        subject: subjectOf(member),
        severity: member.file.kind === 'library' ? 'blocker' : 'warning',
        kind: member.file.kind,
        fields: { name: member.name },
        details: [`${member.file.path}: PT_GNU_STACK is executable or absent`],
      })),
}
