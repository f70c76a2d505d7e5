import { subjectOf, type StateCheck } from './check'

export const execStack: StateCheck = {
  id: 'exec-stack',
  title: 'Executable stack',
  severity: 'blocker',
  explanation: 'The library asks for an executable stack. From version 2.41, glibc refuses to `dlopen` such a library.',
  remedy: 'Link with `-Wl,-z,noexecstack`, or add a `.note.GNU-stack` section to the assembly files that lack one.',
  inspect: (stack) =>
    stack.members
      .filter(({ file }) => file.execStack)
      .map((member) => ({
        subject: subjectOf(member),
        message: `${member.name} asks for an executable stack.`,
        details: [`${member.file.path}: PT_GNU_STACK is executable or absent`],
      })),
}
