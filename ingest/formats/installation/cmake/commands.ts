// cmake-language(7), as far as package files need it.
export interface Word {
  text: string
  isQuoted: boolean
}

export interface Command {
  name: string
  words: Word[]
}

/** Whatever is left open runs to the end, so that no text is searched twice. */
const TOKEN =
  /#\[(=*)\[[^]*?(?:\]\1\]|$)|#.*|\[(=*)\[([^]*?)(?:\]\2\]|$)|"((?:[^"\\]+|\\[^]?)*)(?:"|$)|([()]|(?:[^\s()#"\\]+|\\[^])+)/g

/** A file's commands. Parentheses within a condition are words. */
export function* commandsIn(source: string): Generator<Command> {
  let name = ''
  let words: Word[] = []
  let depth = 0
  for (const [, , , bracketed, quoted, bare] of source.matchAll(TOKEN)) {
    const text = bracketed ?? quoted ?? bare
    if (text === undefined) continue
    if (depth === 0) {
      if (bare === '(') depth = 1
      else name = text.toLowerCase()
      // What `configure_file` did not fill in stands where a command should.
      if (bare?.startsWith('@')) yield { name, words: [] }
      continue
    }
    depth += bare === '(' ? 1 : bare === ')' ? -1 : 0
    if (depth > 0) words.push({ text, isQuoted: bare === undefined })
    else {
      yield { name, words }
      words = []
    }
  }
}
