// What a guide asks its reader to do. CONTRIBUTING.md describes the notation.

export type Step =
  | { kind: 'command'; command: string; output: string }
  | { kind: 'file'; name: string; content: string }
  | { kind: 'not-run'; reason: string }

const BLOCK = /^(?:<!-- not run: (.+) -->\n)? *```(\w*)\n([^]*?)^ *```$/gm
const SHELLS = ['sh', 'bash', 'shell', 'console']

/** A command goes on over the indented lines that follow it. The heading of a table is indented further. */
function commandsIn(transcript: string): Step[] {
  return transcript.split(/^(?=\$ )/m).map((part) => {
    const [, command, output = ''] = /^\$ (.*(?:\n {4,12}\S.*)*)\n([^]*)$/.exec(part) ?? []
    if (!command) throw new Error(`A console block must start with "$ ":\n${part}`)
    return { kind: 'command', command, output: output.trimEnd() }
  })
}

export function stepsOf(page: string): Step[] {
  return [...page.matchAll(BLOCK)].flatMap(([, reason, language = '', content = '']): Step[] => {
    if (reason) return [{ kind: 'not-run', reason }]
    if (language === 'console') return commandsIn(content)
    const name = /^# ([\w-]+\.\w+)\n/.exec(content)?.[1]
    if (name) return [{ kind: 'file', name, content }]
    if (SHELLS.includes(language)) throw new Error(`Make this a console block, or say why it is not run:\n${content}`)
    return []
  })
}
