// Follows a shell script without running it. Where a condition is not known, both ways are followed.
import { parse } from 'unbash'
import type * as Bash from 'unbash'
import { builtIn } from './built-ins'
import { loseTrack, write } from './commands'
import { arithmetic, decided, negated, test, where } from './conditions'
import { expanded, fieldsOf, matches, textOf, type Capture } from './words'
import { either, ended, fork, isKnown, joined, NotFollowed, spend, UNKNOWN, type World } from './world'

type Syntax = Bash.PipelineNode | Bash.AndOr | Bash.CompoundList | Bash.ParsedScript

const DEEPEST = 200
/** After these rounds of a `while`, its variables are no longer known. */
const ROUNDS = 3

function going(worlds: World[], next: (world: World) => World[]): World[] {
  return joined(worlds.flatMap((world) => (world.flow === 'on' ? next(world) : world)))
}

function resumed(worlds: World[], flow: World['flow']): World[] {
  return worlds.map((world) => (world.flow === flow ? { ...world, flow: 'on' } : world))
}

/** A shell stops at a command that it cannot parse. */
function unparsed(world: World): World[] {
  return [{ ...world, flow: 'exit', succeeded: false }]
}

/** `isTested` is set within a condition, where `set -e` does not apply. */
class Shell {
  private readonly functions = new Map<string, Syntax>()
  private depth = 0

  constructor(private readonly text: string) {}

  run(syntax: Syntax, world: World, isTested: boolean): World[] {
    spend(world, 10)
    if (++this.depth > DEEPEST) throw new NotFollowed()
    const worlds = this.step(syntax, world, isTested)
    this.depth--
    const canStop = !isTested && ['Command', 'Pipeline', 'Subshell', 'TestCommand'].includes(syntax.type)
    const isNegated = syntax.type === 'Pipeline' && syntax.prefixes.length > 0
    return worlds.map((way) =>
      canStop && !isNegated && way.isStrict && way.flow === 'on' && way.succeeded === false
        ? { ...way, flow: 'exit' }
        : way,
    )
  }

  private step(syntax: Syntax, world: World, isTested: boolean): World[] {
    const run = (next: Syntax) => (way: World) => this.run(next, way, isTested)
    switch (syntax.type) {
      case 'Script':
      case 'CompoundList':
        return syntax.commands.reduce(
          (worlds, { command }) => going(worlds, run(command)),
          syntax.commands.length > 0 ? [world] : ended(world, true),
        )
      case 'AndOr':
        return syntax.commands.reduce(
          (worlds, command, at) => {
            const next = (way: World): World[] => this.run(command, way, isTested || at < syntax.operators.length)
            return at === 0 ? next(world) : joined(where(worlds, syntax.operators[at - 1] === '&&', next))
          },
          [world],
        )
      case 'Pipeline':
        return this.pipeline(syntax, world, isTested)
      case 'If':
        return this.branches([syntax, ...syntax.elif], syntax.else, world, isTested)
      case 'Case':
        return this.cases(textOf(syntax.word, world, this.capture), syntax.items, world, isTested)
      case 'For': {
        const values = syntax.wordlist ? this.fields(syntax.wordlist, world) : (world.variables.get('@') ?? [])
        const round = (value: string) => (way: World) => {
          const without = isKnown(value) ? [] : [fork(way)]
          way.variables.set(syntax.name.value, [value])
          return [...without, ...resumed(run(syntax.body)(way), 'continue')]
        }
        return resumed(
          values.reduce((worlds, value) => going(worlds, round(value)), ended(world, true)),
          'break',
        )
      }
      case 'While':
        return this.loop(syntax, world, isTested)
      case 'Function':
        if (world.machine.isDash && this.text.startsWith('function ', syntax.pos)) return unparsed(world)
        this.functions.set(syntax.name.value, syntax.body)
        return ended(world, true)
      case 'Subshell':
        return this.subshell(syntax.body, world, isTested)
      case 'BraceGroup':
        return run(syntax.body)(world)
      case 'Redirected':
        return this.redirected(syntax.redirects, world, run(syntax.command))
      case 'TestCommand':
        return world.machine.isDash ? ended(world, false) : this.condition(syntax.expression, world)
      case 'Command':
        return this.redirected(syntax.redirects, world, (way) => this.command(syntax, way, isTested))
      case 'ArithmeticCommand':
        return arithmetic(world, syntax.body)
      default:
        return ended(world, loseTrack(world))
    }
  }

  private readonly capture: Capture = (script, world) => {
    const result = this.subshell(script, fork(world, { output: '' }), true).reduce(either)
    world.changes = result.changes
    return result.output.trimEnd()
  }

  private fields(words: readonly Bash.Word[], world: World): string[] {
    return words.flatMap((word) => fieldsOf(word, world, this.capture))
  }

  private subshell(body: Syntax, world: World, isTested: boolean): World[] {
    return this.run(body, fork(world), isTested).map((way) => ({
      ...way,
      flow: 'on',
      variables: new Map(world.variables),
      isStrict: world.isStrict,
    }))
  }

  private pipeline({ commands, prefixes }: Bash.Pipeline, world: World, isTested: boolean): World[] {
    const piped = (way: World, command: Syntax): World[] =>
      this.subshell(command, { ...way, input: way.output, output: '' }, true)
    const worlds =
      commands.length === 1 && commands[0]
        ? this.run(commands[0], world, isTested || prefixes.length > 0)
        : commands
            .reduce((ways, command) => going(ways, (way) => piped(way, command)), [{ ...world, output: world.input }])
            .map((way) => ({ ...way, input: world.input, output: world.output + way.output }))
    return prefixes.some(({ type }) => type === 'Negation') ? negated(worlds) : worlds
  }

  private branches(
    [first, ...rest]: Pick<Bash.If, 'clause' | 'then'>[],
    otherwise: Syntax | undefined,
    world: World,
    isTested: boolean,
  ): World[] {
    if (!first) return otherwise ? this.run(otherwise, world, isTested) : ended(world, true)
    const ways = decided(this.run(first.clause, world, true))
    return going(ways, (way) =>
      way.succeeded ? this.run(first.then, way, isTested) : this.branches(rest, otherwise, way, isTested),
    )
  }

  private cases(value: string, items: readonly Bash.CaseItem[], world: World, isTested: boolean): World[] {
    const worlds: World[] = []
    for (const { pattern, body, terminator = ';;' } of items) {
      const answers = pattern.map((each) => matches(value, each, world, this.capture))
      if (answers.every((answer) => answer === false)) continue
      if (terminator !== ';;') throw new NotFollowed()
      worlds.push(...this.run(body, fork(world), isTested))
      if (answers.includes(true)) return joined(worlds)
    }
    return joined([...worlds, ...ended(world, true)])
  }

  private loop({ kind, clause, body }: Bash.While, world: World, isTested: boolean): World[] {
    const round = (way: World): World[] =>
      going(decided(this.run(clause, way, true)), (each) =>
        each.succeeded === (kind === 'while')
          ? resumed(this.run(body, each, isTested), 'continue')
          : [{ ...each, flow: 'break', succeeded: true }],
      )
    let worlds = [world]
    for (let rounds = 0; rounds < ROUNDS; rounds++) worlds = going(worlds, round)
    const further = going(worlds, (way) => round(either(fork(way, { variables: new Map() }), way)))
    return joined(resumed(further, 'break'))
  }

  private condition(expression: Bash.TestExpression, world: World): World[] {
    const text = (word: Bash.Word): string => textOf(word, world, this.capture)
    switch (expression.type) {
      case 'TestUnary':
        return test(world, [expression.operator, text(expression.operand)])
      case 'TestBinary': {
        const { left, operator, right } = expression
        if (!/^[=!]?=$/.test(operator)) return test(world, [text(left), operator, text(right)])
        const worlds = ended(world, matches(text(left), right, world, this.capture))
        return operator === '!=' ? negated(worlds) : worlds
      }
      case 'TestLogical': {
        const goesOn = expression.operator === '&&'
        return expression.operands.reduce(
          (worlds, operand) => joined(where(worlds, goesOn, (way) => this.condition(operand, way))),
          ended(world, goesOn),
        )
      }
      case 'TestNot':
        return expression.negations.reduce(negated, this.condition(expression.operand, world))
      case 'TestGroup':
        return this.condition(expression.expression, world)
    }
  }

  private redirected(
    [first, ...rest]: readonly Bash.Redirection[],
    world: World,
    run: (way: World) => World[],
  ): World[] {
    if (!first) return run(world)
    const inner = (more: Partial<World>): World[] => this.redirected(rest, { ...world, ...more }, run)
    const reading = (input: string): World[] => inner({ input }).map((way) => ({ ...way, input: world.input }))
    if (first.type === 'HereDoc')
      return reading(first.body.parts ? expanded(first.body.parts, world, this.capture) : first.body.text)
    const target = first.target ? textOf(first.target, world, this.capture) : UNKNOWN
    if (first.operator.startsWith('<')) return reading(first.type === 'HereString' ? `${target}\n` : UNKNOWN)
    const isOutput = !first.descriptor || (first.descriptor.type === 'FileDescriptor' && first.descriptor.value === 1)
    return inner(isOutput ? { output: '' } : {}).map((way) => {
      if (first.operator !== '>&') write(way, target, isOutput ? way.output : UNKNOWN, first.operator.endsWith('>>'))
      return isOutput ? { ...way, output: world.output } : way
    })
  }

  private assign({ name, value, append, index }: Bash.Assignment, world: World): void {
    const values = value.type === 'Word' ? [textOf(value, world, this.capture)] : this.fields(value.elements, world)
    world.variables.set(name, append || index ? [UNKNOWN] : values)
  }

  private command({ name, prefix, args }: Bash.Command, world: World, isTested: boolean): World[] {
    const assignments = [...(name ? [] : prefix), ...args].filter((each) => each.type === 'Assignment')
    const given = [...(name ? [name] : []), ...args.filter((each) => each.type === 'Word')]
    const [command, ...words] = this.fields(given, world)
    if (world.machine.isDash && assignments.some(({ value }) => value.type !== 'Word')) return unparsed(world)
    for (const assignment of assignments) this.assign(assignment, world)
    if (command === undefined) return ended(world, assignments.some(({ text }) => /\$\(|`/.test(text)) ? null : true)
    const body = this.functions.get(command)
    if (!body) return builtIn(world, command, words)
    const outer = world.variables.get('@') ?? []
    world.variables.set('@', words)
    const worlds = resumed(this.run(body, world, isTested), 'return')
    for (const way of worlds) way.variables.set('@', outer)
    return worlds
  }
}

/** The ways in which a script can end. `entry` names a function of it to call, if it has one of that name. */
export function follow(text: string, world: World, entry?: string): World[] {
  const call = entry && new RegExp(`^\\s*(function\\s+${entry}\\b|${entry}\\s*\\()`, 'm').test(text)
  const script = parse(call ? `${text}\n${entry} "$@"` : text)
  const error = script.errors?.[0]
  const commands = script.commands.filter(({ pos, end }) => !error || (pos < end && end <= error.pos))
  const ways = new Shell(text).run({ ...script, commands }, world, false)
  // A program that ran before may have replaced the shell.
  return error && world.machine.isFollowed ? going(ways, unparsed) : ways
}
