// Small libraries in two versions, each with a program that uses all that its old header offers.
import fc from 'fast-check'

/** `$` stands for the case's prefix. */
export interface HeaderCase {
  what: string
  header: [old: string, now: string]
  library: [old: string, now: string]
  /** The body of a function, which prints what it sees. */
  program: string
}

type Field = { name: string; type: string }
type Versions<T> = [old: T, now: T]

const both = <T>(versions: Versions<T>, text: (version: T) => string): Versions<string> => [
  text(versions[0]),
  text(versions[1]),
]
const lines = <T>(items: T[], line: (item: T, at: number) => string): string => items.map(line).join(' ')

const EDITS = ['none', 'append', 'insert', 'swap', 'rename'] as const

function edited<T extends { name: string }>(items: T[], edit: string, place: number, fresh: T): T[] {
  const at = place % (items.length - 1)
  if (edit === 'append') return [...items, fresh]
  if (edit === 'insert') return items.toSpliced(at, 0, fresh)
  if (edit === 'swap') return items.toSpliced(at, 2, items[at + 1] as T, items[at] as T)
  if (edit === 'retype') return items.with(at, { ...fresh, name: items[at]?.name })
  return edit === 'rename' ? items.with(at, { ...(items[at] as T), name: `${items[at]?.name}x` }) : items
}

/** It fills every byte of the field, differs from field to field, and survives a new name. */
const valueOf = ({ name, type }: Field): string =>
  `(${type})(0x0101010101010101 * ${(name.charCodeAt(0) % 16) * 8 + 1} + sizeof(${type}))`
const fill = (fields: Field[]): string => lines(fields, (field) => `s.${field.name} = ${valueOf(field)};`)
const make = (fields: Field[]): string =>
  `static $s $made() { $s s; memset((void *)&s, 0x55, sizeof s); ${fill(fields)} return s; }`
const GUARDED = 'struct { $s s; char after[64]; } mine = {};'

/** How a struct travels: a declaration, its definition, and the program's part, in which `show` prints a struct. */
const WAYS: Record<string, [string, string, string]> = {
  filled: [
    'void $f($s *out)',
    '{ *out = $made(); }',
    `${GUARDED} $f(&mine.s); show(mine.s); printf("%d", mine.after[0]);`,
  ],
  queried: [
    '/** Gives a $s. */ void $f(int what, void *value)',
    '{ *($s *)value = $made(); }',
    `${GUARDED} $f(0, &mine.s); show(mine.s); printf("%d", mine.after[0]);`,
  ],
  lent: ['const $s *$f()', '{ static $s s = $made(); return &s; }', 'show(*$f());'],
  listed: [
    'void $f(const $s **items, int *count)',
    '{ static $s all[] = {$made(), $made()}; *items = all; *count = 2; }',
    'const $s *all; int count; $f(&all, &count); show(all[0]); show(all[1]);',
  ],
  traced: [
    '/** Reports a $s. */ void $f(void (*report)(const void *))',
    '{ $s s = $made(); report(&s); }',
    '$f([](const void *s) { show(*(const $s *)s); });',
  ],
  called: [
    'void $f(const std::function<void(const $s &)> &visit)',
    '{ visit($made()); }',
    '$f([](const $s &s) { show(s); });',
  ],
  vector: ['std::vector<$s> $f()', '{ return {$made(), $made()}; }', 'for (auto &s : $f()) show(s);'],
  shared: ['std::shared_ptr<$s> $f()', '{ return std::make_shared<$s>($made()); }', 'show(*$f());'],
}

const TYPES = ['char', 'short', 'int', 'long', 'float', 'double']
const layouts = fc
  .tuple(
    fc.array(fc.constantFrom(...TYPES), { minLength: 2, maxLength: 5 }),
    fc.constantFrom(...TYPES),
    fc.nat(),
    fc.constantFrom(...EDITS, 'retype'),
  )
  .map(([types, type, place, edit]) => {
    const old = types.map((each, at): Field => ({ name: 'abcde'.charAt(at), type: each }))
    return { edit, versions: [old, edited(old, edit, place, { name: 'n', type })] as Versions<Field[]> }
  })
const declare = (fields: Field[]): string => lines(fields, ({ name, type }) => `${type} ${name};`)
const printed = (fields: Field[], text: (name: string) => string): string =>
  lines(fields, ({ name }) => `printf("%La ", (long double)${text(name)});`)

const structs = fc
  .tuple(layouts, fc.constantFrom(...Object.entries(WAYS)))
  .map(([{ edit, versions }, [way, [head, body, use]]]): HeaderCase => ({
    what: `a struct that is ${way}: ${edit}`,
    header: both(versions, (fields) => `struct $s { ${declare(fields)} };\n${head};`),
    library: both(versions, (fields) => `${make(fields)} ${head} ${body}`),
    program: `static auto show = [](const $s &s) { ${printed(versions[0], (name) => `s.${name}`)} }; ${use}`,
  }))

const classes = fc.tuple(layouts, fc.boolean()).map(([{ edit, versions }, isInline]): HeaderCase => {
  const getters = (fields: Field[], text: (getter: string, field: string) => string): string =>
    lines(fields, ({ name }) => text(`get_${name.charAt(0)}() const`, name))
  return {
    what: `private fields behind ${isInline ? 'inline' : 'exported'} methods: ${edit}`,
    header: both(versions, (fields) => {
      const methods = getters(
        fields,
        (getter, name) => `long double ${getter}${isInline ? ` { return ${name}; }` : ';'}`,
      )
      return `class $s { ${declare(fields)} public: $s(); ${methods} };`
    }),
    library: both(versions, (fields) => {
      // Only the program's own reading may depend on a field's type.
      const own = getters(fields, (getter, name) => `long double $s::${getter} { return ${name} != 0; }`)
      return `$s::$s() { auto &s = *this; memset((void *)this, 0x55, sizeof s); ${fill(fields)} } ${isInline ? '' : own}`
    }),
    program: `struct { char after[128] = {}; } room; auto *s = new (room.after) $s; ${printed(versions[0], (name) => `s->get_${name}()`)} printf("%d", room.after[sizeof *s]);`,
  }
})

const SPECIALS = [
  '',
  '~$s() {}',
  '~$s() = default;',
  '$s() = default; $s(const $s &o) : a(o.a), b(o.b) {}',
  '$s() = default; $s(const $s &) = default;',
]
const values = fc
  .tuple(fc.constantFrom(...SPECIALS), fc.constantFrom(...SPECIALS), fc.constantFrom(...TYPES))
  .map(([old, now, type]): HeaderCase => ({
    what: `a struct by value: ${old} to ${now}`,
    header: both([old, now], (special) => `struct $s { long a; ${type} b; ${special} };\nlong $f($s s, long more);`),
    library: both([old, now], () => 'long $f($s s, long more) { return s.a + 3 * s.b + 7 * more; }'),
    program: '$s s; s.a = 11; s.b = 22; printf("%ld", $f(s, 33));',
  }))

const named = fc
  .tuple(fc.integer({ min: 2, max: 5 }), fc.constantFrom(...EDITS), fc.nat())
  .map(([count, edit, place]) => {
    const old = ['open', 'close', 'read', 'write', 'seek'].slice(0, count).map((name) => ({ name }))
    return { edit, versions: [old, edited(old, edit, place, { name: 'flush' })] as Versions<{ name: string }[]> }
  })
const numberOf = (name: string): number => name.charCodeAt(0)

const FORMS: Record<string, (names: string[]) => string> = {
  macros: (names) => names.map((name, at) => `#define $MODE_${name} (1u << ${at})\n`).join(''),
  constants: (names) => lines(names, (name, at) => `constexpr int $MODE_${name} = -${at};`),
  'an anonymous enum': (names) => `enum { ${lines(names, (name) => `$MODE_${name},`)} $MODE_COUNT };`,
  'an enum': (names) => `enum $mode { ${lines(names, (name) => `$MODE_${name},`)} $MODE_LAST };`,
}
const constants = fc
  .tuple(named, fc.constantFrom(...Object.entries(FORMS)))
  .map(([{ edit, versions }, [form, text]]): HeaderCase => ({
    what: `${form}: ${edit}`,
    header: both(
      versions,
      (all) => `#define $VERSION ${all.length}\n${text(all.map(({ name }) => name))}\nint $f(int mode);`,
    ),
    library: both(
      versions,
      (all) =>
        `int $f(int mode) { ${lines(all, ({ name }) => `if (mode == (int)$MODE_${name}) return ${numberOf(name)};`)} return 0; }`,
    ),
    program: lines(versions[0], ({ name }) => `printf("%d ", $f($MODE_${name}));`),
  }))

const tables = named.map(({ edit, versions }): HeaderCase => ({
  what: `a table: ${edit}`,
  header: both(
    versions,
    (all) => `struct $table { long size; ${lines(all, ({ name }) => `int (*${name})();`)} };\nvoid *$f();`,
  ),
  library: both(
    versions,
    (all) =>
      `void *$f() { static $table t = {sizeof t, ${lines(all, ({ name }) => `[] { return ${numberOf(name)}; },`)}}; return &t; }`,
  ),
  program: lines(versions[0], ({ name }) => `printf("%d ", (($table *)$f())->${name}());`),
}))

const interfaces = fc.tuple(named, fc.boolean()).map(([{ edit, versions }, isCallers]): HeaderCase => {
  const implement = (all: { name: string }[]): string =>
    `struct $mine : $i { ${lines(all, ({ name }) => `int ${name}() override { return ${numberOf(name)}; }`)} };`
  const callAll = (all: { name: string }[]): string =>
    lines(all.map(({ name }) => name).sort(), (name) => `printf("%d ", i.${name}());`)
  const head = isCallers ? 'void $f($i &i)' : '$i &$f()'
  return {
    what: `an interface that ${isCallers ? 'callers implement' : 'the library implements'}: ${edit}`,
    header: both(
      versions,
      (all) => `struct $i { ${lines(all, ({ name }) => `virtual int ${name}() = 0;`)} };\n${head};`,
    ),
    library: both(versions, (all) =>
      isCallers ? `${head} { ${callAll(all)} }` : `${implement(all)} ${head} { static $mine i; return i; }`,
    ),
    program: isCallers ? `${implement(versions[0])} $mine i; $f(i);` : `auto &i = $f(); ${callAll(versions[0])}`,
  }
})

const instances = fc
  .tuple(fc.boolean(), fc.boolean(), fc.boolean())
  .map(([isMember, isDefined, isKept]): HeaderCase => {
    const declaration = isMember ? 'template <class T> struct $t { static T f(T); };' : 'template <class T> T $f(T);'
    const definition = `template <class T> T ${isMember ? '$t<T>::f' : '$f'}(T t) { return t + 1; }`
    const instance = (type: string): string =>
      isMember ? `template struct $t<${type}>;` : `template ${type} $f(${type});`
    const header = `${declaration} ${isDefined ? definition : ''}`
    return {
      what: `an instance of a template that is ${isDefined ? 'defined' : 'declared'}: ${isKept ? 'kept' : 'gone'}`,
      header: [header, header],
      library: both(
        [true, isKept],
        (has) => `${isDefined ? '' : definition} ${instance('int')} ${has ? instance('long') : ''}`,
      ),
      program: `printf("%ld", ${isMember ? '$t<long>::f' : '$f'}(2L));`,
    }
  })

export const headerCases: fc.Arbitrary<HeaderCase> = fc.oneof(
  { arbitrary: structs, weight: 5 },
  ...[classes, classes, values, constants, constants, tables, interfaces, instances].map((arbitrary) => ({
    arbitrary,
    weight: 1,
  })),
)
