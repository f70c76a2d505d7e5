import { subjectOf, type StateCheck } from '../check'

export const execStack: StateCheck = {
  id: 'exec-stack',
  title: 'Executable stack',
  severity: 'blocker',
  explanation:
    'The library asks for an executable stack. From version 2.41, glibc refuses to `dlopen` such a library. It is a warning for a program, which still starts, with one defence fewer.',
  remedy: 'Link with `-Wl,-z,noexecstack`, or add a `.note.GNU-stack` section to the assembly files that lack one.',
  reference: 'https://sourceware.org/glibc/manual/latest/html_node/Dynamic-Linking-Tunables.html',
  inspect: (stack) =>
    stack.consumers
      .filter(({ file }) => file.execStack)
      .map((member) => ({
        subject: subjectOf(member),
        severity: member.file.kind === 'library' ? 'blocker' : 'warning',
        message: `${member.name} asks for an executable stack.`,
        details: [`${member.file.path}: PT_GNU_STACK is executable or absent`],
      })),
}
