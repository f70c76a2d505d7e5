import { machine } from 'node:os'
import { beforeAll, expect, test } from 'vitest'
import { readDeclarations } from '@/ingest/headers/read'
import type { Declaration } from '../../facts/declarations'
import type { TypeChange } from './change'
import { compareTypes } from './compare'

type Answer = 'breaks' | 'doubt' | 'source' | 'quiet'

/** Each is a header of its own. `$` becomes its prefix, and `«old|new»` differs between the sides. */
const ROWS: [what: string, answer: Answer, header: string, file?: string][] = [
  ['a flag', 'breaks', '#define $FLAG_SYNC «1|2»'],
  ['a flag made of others', 'breaks', 'constexpr unsigned $kAsync = 1u << «3|4»;'],
  ['a negative status', 'breaks', 'namespace $n { struct S { static const int kBusy = -«3|4»; }; }'],
  ['a status about a size', 'breaks', '#define $ERROR_INVALID_SIZE «5|6»'],
  ['a query of a maximum', 'breaks', '#define $ATTR_MAX_THREADS «2|3»\n«|#define $ATTR_WAVES 2»'],
  ['phases that traded values', 'breaks', '#define $PHASE_END «1|2»\n#define $PHASE_FIRST «2|1»'],
  ['a flag that sounds like a version', 'breaks', '#define $MEM_COMMIT «1|2»'],
  ['an anonymous enum', 'breaks', 'enum { «|$NEW,» $READ, $WRITE };'],
  ['a pointer as a constant', 'breaks', '#define $STREAM_OWN ((void*)«2|3»)'],
  ['a macro that became another enumerator', 'breaks', '«#define $MODE_X 1|enum { $MODE_X = 2 };»'],
  ['a macro that became a constant', 'quiet', '«#define $MODE_X 1|constexpr int $MODE_X = 1;»'],
  ['an enum that travels as an int', 'breaks', 'enum $e { $A, «|$N,» $B }; void $f(int);'],
  ['an enum of an inner namespace', 'quiet', 'namespace $n::detail { enum E { A, «|N,» B }; }'],
  [
    'versions',
    'quiet',
    '#define $VERSION «1|2»\n#define $GIT_HASH «"a"|"b"»\nenum $v { $ABI_MAJOR = 1, $ABI_MINOR = «2|3» };',
  ],
  ['a raised limit', 'quiet', '#define $MAX_DEVICES «8|16»\nenum { $KIND_A, «|$KIND_B,» $KIND_COUNT };'],
  ['a lowered limit', 'doubt', '#define $MAX_DEVICES «16|8»'],
  ["a buffer's length", 'doubt', '#define $NAME_LENGTH «16|32»'],
  ['a default timeout', 'doubt', '#define $DEFAULT_TIMEOUT_MS «100|200»'],
  ['a key', 'doubt', '#define $KEY «"a"|"b"»'],
  ['a build option', 'quiet', '#define $HAVE_ZSTD «0|1»'],
  [
    'tuning of header-only code',
    'quiet',
    'constexpr int $kWaves = «2|4»; template <class T> T $f(T t) { return t * $kWaves; }',
  ],
  ['an invalid value at the end', 'quiet', 'enum $e { $FMT_A, $FMT_B, «|$FMT_C,» $FMT_INVALID }; void $f($e);'],
  [
    'an invalid status at the end',
    'breaks',
    'enum $e { $STATUS_OK, $STATUS_BUSY, «|$STATUS_LATE,» $STATUS_INVALID }; $e $f();',
  ],
  ['a slot that changed', 'breaks', 'struct $ops { int (*a)(«int|double»); int (*b)(); };'],
  ['a slot that went', 'breaks', 'struct $table { int (*a)(); «int (*b)()|void *reserved»; int (*c)(); };'],
  ['a slot under another name', 'doubt', 'struct $table { int (*a)(); int (*«b|z»)(); };'],
  [
    'a table that says that it changed',
    'doubt',
    '#define $TABLE_MAJOR «1|2»\nstruct $table { int version; int «(*a)(), (*b)()|(*b)(), (*a)()»; };',
  ],
  ["a tracer's record that moved", 'breaks', 'struct $record { long «|b,» a; }; void $f(void (*)(int, const void *));'],
  ["a tracer's record that grew", 'quiet', 'struct $record { long a «|, b»; }; void $f(void (*)(int, const void *));'],
  ['an answer that grew', 'breaks', 'struct $limits { long a «|, b»; }; int $get(int what, void *value);'],
  ['an answer with its size', 'quiet', 'struct $limits { long size, a «|, b»; }; int $get(int what, void *value);'],
  ['a packet at an address', 'breaks', 'struct $job { int «a, b|b, a»; }; void $submit(uint64_t address);'],
  [
    'a struct that an inline function hands over',
    'breaks',
    'struct $s { int «a, b|b, a»; int sum() { return a + b; } }; void $send(const char *); inline void $f($s s) { $send((char *)&s); }',
  ],
  ["the kernel's struct", 'quiet', 'struct $args { int «|b,» a; }; void $f(void *value);', 'kfd_ioctl.h'],
  [
    'an array in a field',
    'breaks',
    'struct $e { int a «|, b»; }; struct $all { int num_items; $e *items; }; const $all *$f();',
  ],
  ['an array as a result', 'breaks', 'struct $e { int a «|, b»; }; const $e *$f(size_t *count);'],
  [
    'an array for a callback',
    'breaks',
    'struct $e { int a «|, b»; }; typedef void (*$c)(const $e *events, int n); void $f($c);',
  ],
  ['an array behind a size field', 'breaks', 'struct $e { int size «|, b»; }; void $f(const $e *all, int count);'],
  ['a handle made with a count', 'quiet', 'struct $queue { int a «|, b»; }; void $f(int count, $queue **queue);'],
  ['a struct with its size beside it', 'doubt', 'struct $s { int a «|, b»; }; void $f($s *info, size_t size);'],
  ['a struct that is handed out and taken', 'doubt', 'struct $s { int a «|, b»; }; $s *$make(); void $use($s *);'],
  [
    'a header that the library fills',
    'breaks',
    'struct $h { short structure_size, format_revision; }; struct $s { $h header; int a «|, b»; }; void $f($s *);',
  ],
  ['parameters swapped', 'breaks', 'extern "C" void $f(«int width, int height|int height, int width»);'],
  ['a level of indirection', 'breaks', 'extern "C" void $f(void *«*|»out);'],
  ['a convention', 'breaks', 'extern "C" «|__attribute__((preserve_most))» int $f(int);'],
  [
    "a callback's convention",
    'breaks',
    'typedef int («|__attribute__((preserve_most))» *$c)(int); extern "C" void $f($c);',
  ],
  ['a complex number', 'breaks', 'extern "C" void $f(int, «_Complex float|double»);'],
  ['a wider vector in a field', 'breaks', 'struct $s { int v __attribute__((vector_size(«16|32»))); }; $s *$f();'],
  [
    'a vector under another name',
    'quiet',
    'typedef float $«a|b» __attribute__((vector_size(16))); typedef $«a|b» $v; «|typedef $b $a;» extern "C" void $f($v);',
  ],
  ['half floats', 'breaks', 'extern "C" void $f(«_Float16|__bf16» *);'],
  ['a wider _BitInt', 'breaks', 'extern "C" void $f(_BitInt(«64|128»));'],
  ['a pointer to a method', 'breaks', 'struct $o; struct $s { «int $o::*m|int ($o::*m)()»; }; $s *$f();'],
  ['a variable made constant', 'breaks', 'extern "C" «|const» int $v;'],
  ['a copy constructor', 'breaks', 'struct $s { long a; $s(); «|$s(const $s &);» }; $s $f();'],
  ['a defaulted destructor', 'quiet', 'struct $s { long a; «|~$s() = default;» }; void $f($s);'],
  ['a destructor in a member', 'breaks', 'struct $m { long a; «|~$m();» }; struct $s { $m m; }; void $f($s);'],
  ['a destructor on a large result', 'quiet', 'struct $s { long a[4]; «|~$s() {}» }; $s $f();'],
  ['a destructor on what goes by reference', 'quiet', 'struct $s { long a; «|~$s() {}» }; void $f(const $s &);'],
  ['private fields in other registers', 'breaks', 'class $s { «long|double» a; }; void $f($s);'],
  ['a method made pure', 'breaks', 'struct $i { virtual void a() = 0; virtual void b() «{}|= 0;» }; void $f($i *);'],
  ['a hook added', 'breaks', 'struct $i { virtual void a() {} «|virtual void b() {}» }; void $f(std::shared_ptr<$i>);'],
  [
    "a method added to the library's interface",
    'quiet',
    'struct $i { virtual void a() = 0; «|virtual void b() = 0;» }; std::unique_ptr<$i> $f();',
  ],
  [
    'a method added to a base',
    'breaks',
    'struct $b { virtual void a(); «|virtual void n();» }; struct $d : $b { virtual void c(); }; $d *$f();',
  ],
  [
    'an override',
    'quiet',
    'struct $b { virtual void a(); }; struct $d : $b { «|void a() override;» virtual void c(); }; $d *$f();',
  ],
  [
    'an override of a second base',
    'breaks',
    'struct $a { virtual void a(); }; struct $b { virtual void b(); }; struct $d : $a, $b { «|void b() override;» virtual void c(); }; $d *$f();',
  ],
  [
    'a virtual base pushed along',
    'breaks',
    'struct $b { char a; }; class $d : public virtual $b { char x «|, y»; public: void m(); };',
  ],
  ['a destructor within a pair', 'breaks', 'struct $s { long a; «|~$s() {}» }; void $f(std::pair<$s, long>);'],
  [
    'the elements of a span',
    'breaks',
    'template <class T> struct $span { T *data; long size; }; struct $e { int a «|, b»; }; $span<$e> $f();',
  ],
  ['a base made virtual', 'breaks', 'struct $b { int a; }; struct $d : «|virtual» $b { }; $d *$f();'],
  ['a field made static', 'breaks', 'struct $s { int a; «|static» short b; }; $s *$f();'],
  ['a method made static', 'breaks', 'struct $s { «|static» int m(int); };'],
  [
    'a private field read outside its class',
    'breaks',
    'class $s { int «a, b|b, a»; public: int get() const; void m(); }; inline int $s::get() const { return a; }',
  ],
  [
    'a private field read by a friend',
    'breaks',
    'class $s { int «a, b|b, a»; friend int $get($s &); public: void m(); }; inline int $get($s &s) { return s.a; }',
  ],
  [
    'a private field read for the library',
    'quiet',
    'class $s { int «a, b|b, a»; int get() { return a; } public: void m(); };',
  ],
  [
    "a namesake in another class's code",
    'quiet',
    'class $s { int «a, b|b, a»; public: void m(); }; struct $t { int a; int get() { return a; } };',
  ],
  ['a private field with a default', 'breaks', 'class $s { «int a = 1; int b;|int b; int a = 1;» public: void m(); };'],
  [
    'a private field that programs destroy',
    'breaks',
    'class $s { «std::string a; long b;|long b; std::string a;» public: void m(); };',
  ],
  ["a map's values", 'breaks', 'struct $e { int a «|, b»; }; void $f(const std::map<int, std::vector<$e>> &);'],
  [
    "a function's argument that grew",
    'quiet',
    'struct $e { int a «|, b»; }; void $f(std::function<void(const $e &)>);',
  ],
  ['other elements', 'breaks', 'struct $s { std::vector<«int|long»> all; }; $s *$f();'],
  ['an instance behind a pointer', 'breaks', 'template <class T> struct $box { T «|b,» a; }; void $f($box<int> *);'],
  ['a template that the library instantiates', 'breaks', 'template <class T> struct $box { T «|b,» a; void m(); };'],
  ['a default argument', 'source', 'void $f(int a «= 1|»);'],
  ['an inline function', 'source', '«inline int $f() { return 1; }|»'],
  ['a function made inline', 'quiet', '«int $f(int);|inline int $f(int a) { return a; }»'],
  ['a hidden friend', 'source', 'namespace $n { struct S { «friend bool operator==(S, S) { return true; }|» }; }'],
  ['a method made private', 'source', 'struct $s { «|private:» void m(); };'],
  ['a private method', 'quiet', 'class $s { «void gone() {}|» public: void m(); };'],
  ['a method that moved to a base', 'quiet', 'struct $b { «|void m() {}» }; struct $d : $b { «void m() {}|» };'],
  ['a constructor made explicit', 'source', 'struct $s { «|explicit» $s(int); };'],
  ['a copy constructor deleted', 'source', 'struct $s { $s(); «|$s(const $s &) = delete;» };'],
  ['a first constructor', 'source', 'struct $s { int a; «|$s(int);» };'],
  ['a class made final', 'source', 'struct $s «|final» { void m(); };'],
  ['a field made const', 'source', 'struct $s { «|const» int a; }; void $f($s *);'],
  ['a typedef', 'source', '«typedef int $t;|»'],
  ["a template's typedef", 'source', 'template <class T> struct $s { «typedef T value_type;|» };'],
  ['a macro', 'source', '«#define $MIN(a, b) a|»'],
  ['an enumerator renamed', 'source', 'enum class $e { «Err|Error» }; void $f($e);'],
  ['an enum made scoped', 'source', 'enum «|class» $e { $A }; void $f($e);'],
  ['a parameter that lost its const', 'source', 'extern "C" void $f(«const|» char *);'],
  ['a parameter that gained it', 'quiet', 'extern "C" void $f(«|const» char *);'],
  [
    'a type renamed by a macro',
    'quiet',
    '«|#define $t $tR2»\ntypedef struct $t { int a; } $t; extern "C" void $f($t *);',
  ],
  [
    'a type renamed, with an alias',
    'quiet',
    'struct $«a|b» { int x; }; «|using $a = $b;» extern "C" void $f($«a|b» *);',
  ],
]

const prefixOf = (row: number) => `q${String.fromCharCode(97 + Math.floor(row / 26), 97 + (row % 26))}_`
const INCLUDES = ['functional', 'map', 'memory', 'string', 'vector'].map((name) => `#include <${name}>\n`).join('')

async function declared(side: '$1' | '$2') {
  const headers = ROWS.map(([, , text, file = 'api.h'], row) => ({
    path: `include/${prefixOf(row)}/${file}`,
    text: `${INCLUDES}${text.replace(/«([^|]*)\|([^»]*)»/g, side).replaceAll('$', prefixOf(row))}\n`,
  }))
  const { declarations, failures } = await readDeclarations(headers, [], machine())
  expect(failures).toEqual([])
  return declarations
}

const symbolsOf = (declarations: Declaration[]) =>
  declarations.flatMap((one) => (one.kind === 'function' || one.kind === 'variable' ? (one.symbol ?? one.name) : []))

function compared(before: Declaration[], after: Declaration[]) {
  const exported = new Set(symbolsOf(before))
  return compareTypes(before, after, exported, {
    exports: (symbol) => exported.has(symbol),
    isSiblings: () => false,
    isMain: true,
    isRead: () => true,
    isElsewhere: () => false,
    hasNewSoname: false,
  })
}

let sides: Declaration[][]
let changes: TypeChange[]
beforeAll(async () => {
  sides = await Promise.all([declared('$1'), declared('$2')])
  changes = compared(sides[0], sides[1])
})

test.each(ROWS.map((row, at) => [row[0], row[1], at] as const))('%s: %s', (_, answer, row) => {
  const own = changes.filter(({ header }) => header.startsWith(prefixOf(row)))
  const has = (list: 'reasons' | 'doubts' | 'stopsRebuild') => own.some((change) => change[list].length > 0)
  const given = has('reasons') ? 'breaks' : has('doubts') ? 'doubt' : has('stopsRebuild') ? 'source' : 'quiet'
  expect(given, JSON.stringify(own.map(({ view, ...change }) => change))).toBe(answer)
})

test('whatever is no harmless change has its line, and code that shows it', () => {
  const told = changes.filter(
    ({ reasons, doubts, stopsRebuild }) => reasons.length + doubts.length + stopsRebuild.length > 0,
  )
  expect(told.length).toBeGreaterThan(50)
  expect(
    told.filter(
      ({ line, witness, sourceWitness }) =>
        !line || ![...witness, ...sourceWitness].some((text) => !text.startsWith('#include')),
    ),
  ).toEqual([])
})

test('equal headers have no changes', () => {
  for (const side of sides) expect(compared(side, structuredClone(side))).toEqual([])
})

test("an older reader's facts show no change that only a newer one could see", () => {
  const LATER = ['line', 'convention', 'pure', 'virtual', 'trivial', 'inlined', 'length', 'ownSize', 'scoped']
  const older = JSON.parse(JSON.stringify(sides[0].filter(({ kind }) => kind !== 'source')), function (key, value) {
    if (key === 'virtuals') return value.filter(({ again }) => !again)
    if (/vector_size|_Complex|_BitInt|pointer to/.test(value?.builtin))
      return { builtin: '(unimplemented)', size: null }
    return LATER.includes(key) && !('array' in this) ? undefined : value
  })
  for (const found of [compared(older, sides[0]), compared(sides[0], older)])
    expect(found.flatMap(({ reasons, doubts, stopsRebuild }) => [...reasons, ...doubts, ...stopsRebuild])).toEqual([])
})
