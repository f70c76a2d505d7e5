import { machine } from 'node:os'
import { beforeAll, expect, test } from 'vitest'
import { readDeclarations } from '@/ingest/headers/read'
import type { Declaration } from '../../facts/declarations'
import { declaresSymbol, sharedSymbols } from '../../release/headers/symbols'
import type { TypeChange } from './change'
import { compareTypes } from './compare'

async function declared(text: string, other = '') {
  const { declarations, failures } = await readDeclarations(
    [{ path: 'include/a.h', text: `#include <other.h>\n${text}\n` }],
    [{ path: 'include/other.h', text: other }],
    machine(),
  )
  expect(failures).toEqual([])
  return declarations
}

const symbolsOf = (declarations: Declaration[]) =>
  declarations.flatMap((one) => (one.kind === 'function' || one.kind === 'variable' ? (one.symbol ?? one.name) : []))
const broken = (changes: TypeChange[]) => changes.filter(({ breaks }) => breaks).map(({ name }) => name)

/** In a text, `«old|new»` differs between the sides. */
const sidesOf = (text: string) => ['$1', '$2'].map((side) => text.replace(/«([^|]*)\|([^»]*)»/g, side))

async function changesIn(text: string, other = '', more: string[] = []) {
  const [before, after] = await Promise.all(sidesOf(text).map((side, at) => declared(side, sidesOf(other)[at])))
  return compareTypes(before, after, [...symbolsOf(before), ...more])
}

/** A rule, a header, and what breaks in it. `$` becomes a prefix of the row's own, so that all are parsed at once. */
const RULES: [string, string, string[]][] = [
  ['a field moved', 'struct $s { «int a, b|int b, a»; }; void $f($s*);', ['s']],
  ['a field renamed', 'struct $s { int «a|z», b; }; void $f($s*);', []],
  ['a field resized', 'struct $s { long a; «short|int» b; }; void $f($s*);', ['s']],
  ['a field retyped', 'struct $s { «int|float» a; }; void $f($s*);', ['s']],
  ['a field in sign and const', 'struct $s { «int|unsigned» a; «|const» char *b; }; void $f($s*);', []],
  ['a field replaced', 'struct $s { «int a|float b»; }; void $f($s*);', ['s']],
  ['a field retired', 'struct $s { int «a|reserved», b; }; void $f($s*);', []],
  ['a field in padding', 'struct $s { char a «|, b»; int c; }; void $f($s*);', []],
  ['a field put in a union', 'struct $s { «int a;|union { int a; float b; };» }; void $f($s*);', []],
  ['fields put in a struct', 'struct $s { «int a, b;|struct { int a, b; } in;» }; void $f($s*);', []],
  ['a bit-field widened', 'struct $s { unsigned a : «1|2»; }; void $f($s*);', ['s']],
  ['a reserved bit used', 'struct $s { unsigned a : 1, «Reserved : 31|b : 1, Reserved : 30»; }; void $f($s*);', []],
  ['reserved room used', 'struct $s { «int reserved[4]|long a; int reserved[2]»; long z; }; void $f($s*);', []],
  ['a field that only sounds reserved', 'struct $s { «int|float» preserved; }; void $f($s*);', ['s']],
  ["the caller's struct grew", 'struct $s { int a «|, b»; }; void $f($s*);', ['s']],
  ['a struct that no export reaches', 'struct $s { int a «|, b»; }; void $f(void*);', []],
  ["the library's struct grew", 'struct $s { int a «|, b»; }; void $make($s**); void $use($s*);', []],
  ["the library's struct moved", 'struct $s { int «|b,» a; }; $s *$make();', ['s']],
  ['a struct with a default grew', 'struct $s { int a «|, b»; }; const $s *$usual(); void $fill($s*);', ['s']],
  ['a struct for a callback grew', 'struct $s { int a «|, b»; }; void $f(void (*)($s*));', []],
  ['a struct from a callback grew', 'struct $s { int a «|, b»; }; void $f($s (*)());', ['s']],
  ['growth behind a size', 'struct $s { int size, a «|, b»; }; void $f($s*);', []],
  ['growth behind a version', 'struct $s { int version «|, b»; }; void $f($s*);', []],
  ["growth behind a buffer's size", 'struct $s { int a, size «|, b»; }; void $f($s*);', ['s']],
  ['growth behind a size, by value', 'struct $s { int size «|, b»; }; void $f($s);', ['s']],
  ['a move behind a size', 'struct $s { int size, «|b,» a; }; void $f($s*);', ['s']],
  ['an element grew', 'struct $e { int a «|, b»; }; struct $s { $e all[2]; }; $s *$f();', ['e', 's']],
  ['a member grew within its union', 'struct $e { int a «|, b»; }; union $u { $e e; char c[64]; }; void $f($u*);', []],
  [
    'a member outgrew its union',
    'struct $e { int a «|, b»; }; union $u { $e e; char c[4]; }; void $f($u*);',
    ['e', 'u'],
  ],
  ['a type renamed', 'struct «$s|$t» { int a; $«s|t» *next; }; void $f($«s|t»*);', []],
  ['a type renamed and changed', 'struct $«s|t» { «int|long» a; }; void $f($«s|t»*);', ['s']],
  ['another type taken', 'struct $s { int a; }; struct $t { long a; }; void $f($«s|t»*);', ['f']],
  ['an opaque handle', 'typedef «void|struct $x» *$h; typedef struct $«a|b» *$g; void $f($h*, $g);', []],
  ['a number became a handle', 'typedef «unsigned long long |struct $x *»$h; void $f($h);', []],
  ['a struct became opaque', 'struct $s «{ int a; }|»; void $f($s*);', []],
  ['an enumerator renumbered', 'typedef enum { $A, «|$N,» $B } $e; void $f($e);', ['e']],
  ['an enumerator added or renamed', 'enum $e { $«A|Z», $B «|, $C» }; void $f($e);', []],
  ['sentinels', 'enum $e { $A, «|$B,» $TypeCount, $_LAST = $TypeCount }; void $f($e);', []],
  ['a count that is no sentinel', 'enum $e { $_CU_COUNT = «1|7», $B = 2 }; void $f($e);', ['e']],
  ['fields that name a padding', 'struct $s { int «pad_h, pad_w|pad_w, pad_h»; }; void $f($s*);', ['s']],
  ['a field that names a reserve', 'struct $s { «long|double» reserveSpaceSize; }; void $f($s*);', ['s']],
  ['padding used', 'struct $s { int «__pad0|a»; «char reserved_bytes[4]|float b»; }; void $f($s*);', []],
  ['enumerators that name a padding', 'enum $e { $PaddingOff, «|$PaddingNew,» $PaddingSame }; void $f($e);', ['e']],
  ['an enumerator that names a reserve', 'enum $e { $A, «|$B,» $ReservedMemHigh }; void $f($e);', ['e']],
  ['a reserved enumerator moved', 'enum $e { $A, «|$B,» $Reserved1, $_RESERVED_0X2F }; void $f($e);', []],
  ['reserved enumerators swapped', 'enum $e { $A, «$Unused, $Reserved|$Reserved, $Unused» }; void $f($e);', ['e']],
  ['a final status on a size', 'enum $e { $_ok, $_bad_handle, «|$_busy,» $_invalid_size }; void $f($e);', ['e']],
  ['a final query of a count', 'enum $e { $_NAME, $_VENDOR, «|$_UUID,» $_WAVE_COUNT }; void $f($e);', ['e']],
  ['a final query of a size', 'enum $e { $_INFO_NAME, $_INFO_LEVEL, «|$_INFO_X,» $_INFO_SIZE }; void $f($e);', ['e']],
  ['a maximum among operations', 'enum $e { $Sum, $Prod, «|$Xor,» $Max }; void $f($e);', ['e']],
  ['a maximum that bounds', 'enum $e { $_MIN, $_RED, $_BLUE, «|$_PINK,» $_MAX }; void $f($e);', []],
  ['a count among flags', 'enum $e { $_A = 1, $_COUNT = «2|16», $_B = 4 «|, $_C = 8» }; void $f($e);', ['e']],
  ['a count that moved for no cause', 'enum $e { $_A, $_B, $_COUNT «|= 9» }; void $f($e);', ['e']],
  ['phases', 'enum $e { «|$_NONE,» $_BEGIN, $_END }; void $f($e);', ['e']],
  ['an end that is a phase', 'enum $e { $_NONE, $_BEGIN, «|$_STEP,» $_END }; void $f($e);', ['e']],
  ['the end of a group', 'enum $e { $_IN_A, $_IN_B, «|$_IN_C,» $_IN_END, $_OUT_A = 16 }; void $f($e);', []],
  ['two sentinels in a row', 'enum $e { $_A, $_B, «|$_C,» $_COUNT, $_MAX }; void $f($e);', []],
  ['a last and a number', 'enum $e { $_A, $_B, «|$_C,» $_LAST_ID = $_«B|C», $_NUM }; void $f($e);', []],
  ['a number of things', 'enum $e { $_HEAP_A, $_HEAP_B, «|$_HEAP_C,» $_HEAP_NUMHEAPTYPES }; void $f($e);', []],
  ['a count outside the family', 'enum $e { $_CLR_A, $_CLR_B, «|$_CLR_C,» $_NUM_COLOURS }; void $f($e);', []],
  ['growth behind a major version', 'struct $s { int version_major, version_minor «|, b»; }; void $f($s*);', []],
  [
    'growth behind a nested size',
    'struct $h { int structure_size; }; struct $s { $h header; int a «|, b»; }; void $f($s*);',
    [],
  ],
  ['growth behind a leading length', 'struct $s { long size; void *at; «|int b;» }; void $f($s*);', ['s']],
  ['growth behind a size and a name', 'struct $s { long size; const char *name; «|int b;» }; void $f($s*);', []],
  ['growth of a table of calls', 'struct $s { long size; void (*a)() «|, (*b)()»; }; void $f($s*);', []],
  ['another layout of one size', 'struct $s { int a, b; }; struct $t { double d; }; void $f($«s|t»*);', ['f']],
  ['one layout, grouped otherwise', 'struct $s { int a, b; }; struct $t { int v[2]; }; void $f($«s|t»*);', []],
  ["the caller's struct aligned", 'struct «|alignas(16)» $s { float a[4]; }; void $f($s*);', ['s']],
  ["the library's struct aligned", 'struct «|alignas(16)» $s { float a[4]; }; $s *$f();', []],
  ['a struct aligned to a word', 'struct $s { «int reserved[2]|long a»; }; void $f($s*);', []],
  ['an enumerator in sign', 'enum $e { $A = «(int)|»0x80000000 }; void $f($e);', []],
  ['an enum widened', 'enum $e : «int|long long» { $A }; void $f($e*);', ['e']],
  ['an enumerator became a macro', 'enum $e { $A «, $B };|};\n#define $B 1\n» void $f($e);', []],
  ['an enumerator became another number', 'enum $e { $A «, $B };|};\n#define $B 2\n» void $f($e);', ['e']],
  ['a macro changed', '\n#define $M «1|2»\n', []],
  ['a parameter added', 'void $f(int «|, int»);', ['f']],
  ['a parameter widened', 'void $f(«int|long long»);', ['f']],
  ['a parameter in kind', 'void $f(«long long|double»);', ['f']],
  ['a pointer to something wider', 'void $f(«char|short»*);', ['f']],
  [
    'parameters in sign, const and name',
    'enum $e { $A }; void $f(«int a, char*, int|unsigned b, const char*, $e»);',
    [],
  ],
  ['a result widened', '«int|long long» $f();', ['f']],
  ['a result where there was none', '«void|int» $f();', []],
  ['a typedef widened', 'typedef «int|long long» $t; void $f($t); void $g($t*);', ['t']],
  ['a callback changed', 'typedef void (*$c)(int «|, void*»); struct $s { $c c; }; void $f($s*);', ['c']],
  ['a variable retyped', 'extern «int|float» $v;', ['v']],
  ['a function renamed by a macro', '\n«|#define $f $fR0600»\nvoid $f(«int|double»);', []],
  ['a function renamed by a label', 'void $f(«int|double») «|__asm__("$f2")»;', []],
]

let changes: TypeChange[]
const prefix = (row: number) => `r${row}x`
beforeAll(async () => {
  changes = await changesIn(
    `extern "C" {\n${RULES.map(([, text], row) => text.replaceAll('$', prefix(row))).join('\n')}\n}`,
  )
})

test.each(RULES.map((rule, row) => [...rule, row] as const))('%s', (_, __, expected, row) => {
  expect(broken(changes).filter((name) => name.startsWith(prefix(row)))).toEqual(
    expected.map((name) => prefix(row) + name),
  )
})

test("a change has its typedef's name, its paths and both layouts", async () => {
  const [change] = await changesIn(`extern "C" {
    typedef struct inner_s { «|char flag;» int count; } inner_t;
    typedef void (*visit_t)(const inner_t *);
    void walk(visit_t); void get(inner_t *); void unrelated(int);
  }`)
  expect(change).toMatchObject({
    name: 'inner_t',
    kind: 'struct',
    reasons: ['It grew from 4 to 8 bytes, and the caller allocates it.', 'Moved: count (offset 0 → 4).'],
    notes: ['Added: flag.'],
    reachedBy: [
      { symbol: 'get', path: ['inner_t', 'get'] },
      { symbol: 'walk', path: ['inner_t', 'visit_t', 'walk'] },
    ],
    view: {
      before: { fields: [{ name: 'count', type: 'int', offset: 0, size: 4, mark: 'moved' }] },
      after: {
        fields: [
          { name: 'flag', mark: 'added' },
          { name: 'count', offset: 4, mark: 'moved' },
        ],
      },
    },
  })
})

test('a bound that moved is marked apart from what was renumbered', async () => {
  const [{ view }] = await changesIn('enum e { A, «|N,» B, E_COUNT }; extern "C" void f(e);')
  expect(view.enumerators.map(({ mark }) => mark)).toEqual(['same', 'renumbered', 'adjusted', 'added'])
})

test("another package's change is not this one's, but a type that moved to it is", async () => {
  const other = 'struct theirs { int «|b,» a; }; typedef «int|long» size; «|enum moved { B = 1, A };»'
  const own = '«enum moved { A = 1, B };|» extern "C" void f(theirs, theirs*, size, moved);'
  expect((await changesIn(own, other)).map(({ name }) => name)).toEqual(['moved'])
})

test('only what both sides declare and export is compared', async () => {
  const [before, after] = await Promise.all(sidesOf('void f(«int|double»);').map((text) => declared(text)))
  expect(broken(compareTypes(before, after, ['f']))).toEqual(['f'])
  expect([
    compareTypes(before, after, []),
    compareTypes(before, [], ['f']),
    compareTypes(before, before, ['f']),
  ]).toEqual([[], [], []])
})

test('a class breaks by its slots and by its size, and not by its private fields', async () => {
  const text = `namespace n {
    struct Slots { «|virtual void b();» virtual void a(); };
    struct Appended { virtual void a(); «|virtual void b();» };
    class Made { int a «|, b»; public: Made(); };
    class Shuffled { int «a, b|b, a»; public: Shuffled(); void use(); };
    Slots *slots(); Appended *appended();
  }`
  expect(broken(await changesIn(text, '', ['_ZN1n4MadeC1Ev', '_ZN1n8ShuffledC1Ev']))).toEqual(['n::Made', 'n::Slots'])
})

test("a container's elements and a smart pointer's target are reached", async () => {
  const text = `#include <memory>
    #include <vector>
    namespace n {
      struct Element { int a «|, b»; }; struct Moved { int «|b,» a; }; struct Given { int a «|, b»; };
      void take(const std::vector<Element> &); std::shared_ptr<Moved> moved(); std::shared_ptr<Given> given();
    }`
  expect(broken(await changesIn(text))).toEqual(['n::Element', 'n::Moved'])
})

// Waivers hold a digest of `breakage`, so each row's first column must stay as it is.
test.each([
  ['[["size",8,12]]', 'struct s { int a, b; «|@» }; void f(s);', 'int c;', 'unsigned d;', 'int c, d;'],
  [
    '[[[0,32,["integer",4]],"kept",[[0,32,["float",4]]]]]',
    'struct s { «int a; int b;|@» }; void f(s*);',
    'float a; int b;',
    'const float a; int renamed;',
    'float a; float b;',
  ],
  ['["B 1 2"]', 'enum e { A, «B|@» }; void f(e);', 'B = 2', 'B = 2, C', 'B = 3'],
  [
    '[[1,["integer",4],["integer",8]]]',
    'typedef long wide; extern "C" void f(«int a, int b|@»);',
    'long a, int b',
    'wide x, unsigned b',
    'double a, int b',
  ],
  [
    '[[0,["function",["void"]],"a",["function",["void"],["integer",4]]]]',
    'struct s { virtual void a(«|@»); }; s *f();',
    'int',
    'unsigned',
    'int, int',
  ],
])('the breakage %s is that of one break alone', async (expected, text, ...versions) => {
  const [first, harmless, other] = await Promise.all(
    versions.map(async (version) => JSON.stringify((await changesIn(text.replace('@', version)))[0].breakage)),
  )
  expect([first, harmless]).toEqual([expected, expected])
  expect(other).not.toBe(expected)
})

test('types made to take without end are refused', async () => {
  const doubling = Array.from(
    { length: 14 },
    (_, at) => `typedef void (*«a|b»${at + 1})(${Array(4).fill(`«a|b»${at}`)});`,
  )
  await expect(changesIn(`typedef int «a|b»0; ${doubling.join('')} extern "C" void f(«a|b»14);`)).rejects.toThrow(
    'too intricately',
  )
})

test('headers declare functions, variables and the special members of their classes', async () => {
  const declarations = await declared(
    'extern "C" int c(); extern int v; namespace n { struct K { K(); virtual ~K(); int m() const; }; void f(int); struct O; }',
    'extern "C" int theirs();',
  )
  const yes = ['c', 'v', '_ZN1n1fEi', '_ZNK1n1K1mEv', '_ZN1n1KC2Ev', '_ZN1n1KD0Ev', '_ZTVN1n1KE', '_ZThn8_N1n1KD1Ev']
  const no = ['theirs', '_ZN1n1fEl', '_ZN1n1K1xEv', '_ZN1n1OC1Ev', 'constructor']
  expect([...yes, ...no].filter((symbol) => declaresSymbol(declarations, symbol))).toEqual(yes)
})

test('a symbol whose old version lives on beside a new one is not compared', () => {
  const at = (name: string, version: string, isDefault = true) => ({ name, version, isDefault })
  const before = [at('kept', 'V1'), at('split', 'V1'), at('gone', 'V1')]
  expect(sharedSymbols(before, [at('kept', 'V1'), at('split', 'V1', false), at('split', 'V2')])).toEqual(['kept'])
  expect(sharedSymbols([at('_Z3skuPt', null), at('_Z4goneV', null)], [at('sku', null), at('added', null)])).toEqual([
    'sku',
  ])
})
