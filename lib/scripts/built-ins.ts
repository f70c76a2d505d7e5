// The commands that change the shell itself.
import { loseTrack, runProgram } from './commands'
import { test } from './conditions'
import { ended, isKnown, nodeAt, resolved, UNKNOWN, type World } from './world'

export function builtIn(world: World, command: string, words: string[]): World[] {
  const [first] = words
  switch (command) {
    case 'exit':
    case 'return': {
      const succeeded = first === undefined ? world.succeeded : isKnown(first) ? first === '0' : null
      return [{ ...world, flow: command, succeeded }]
    }
    case 'break':
    case 'continue':
      return [{ ...world, flow: command, succeeded: true }]
    case '[':
    case 'test':
      return test(world, command === '[' ? words.slice(0, -1) : words)
    case 'set': {
      const flag = words.findLast((word, at) => /^[-+][a-z]*e/.test(word) || words[at + 1] === 'errexit')
      if (words.includes('--')) world.variables.set('@', words.slice(words.indexOf('--') + 1))
      return ended({ ...world, isStrict: flag?.startsWith('-') ?? world.isStrict }, true)
    }
    case 'cd':
    case 'pushd':
    case 'popd': {
      const folder = command === 'popd' || !first || first.startsWith('-') ? UNKNOWN : resolved(world, first, true)
      const { exists, kind } = nodeAt(world, folder)
      const isThere = exists === true && kind === 'folder'
      world.variables.set('PWD', [isThere && !(command === 'pushd' && world.machine.isDash) ? folder : UNKNOWN])
      return ended(world, (isThere && command === 'cd') || null)
    }
    case 'shift':
      world.variables.set('@', world.variables.get('@')?.slice(Number(first ?? 1)) ?? [])
      return ended(world, true)
    case 'read':
    case 'unset':
      for (const name of words) world.variables.set(name, command === 'read' ? [UNKNOWN] : [])
      return ended(world, command === 'unset' || null)
    case '.':
    case 'source':
      if (command === 'source' && world.machine.isDash) return ended(world, false)
      // The system's own, such as /etc/os-release, only set variables.
      return ended(
        world,
        first && /^\/(etc|usr|lib)\//.test(first) && !nodeAt(world, first).kind ? null : loseTrack(world),
      )
    default:
      return ended(
        world,
        /^(:|true|local|export|readonly|declare|umask|trap)$/.test(command) ||
          (command !== 'false' && runProgram(world, command, words)),
      )
  }
}
