import { expect, test } from 'vitest'
import { testKinds } from '@/test/support/type-kinds'

const changesOf = testKinds([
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
  [
    'an array that a comment tells of',
    'breaks',
    'struct $node { int a «|, b»; };\n/** Returns an array that ends with an entry whose a is 0. */ extern "C" const $node *$topology();',
  ],
  [
    'a result that inline code indexes',
    'breaks',
    'struct $node { int a «|, b»; }; extern "C" const $node *$base(); static inline const $node *$at(int i) { return $base() + i; }',
  ],
  [
    "a container's data",
    'breaks',
    'struct $node { int a «|, b»; }; struct $c { const $node *data() const; size_t size() const; }; $c *$f();',
  ],
  [
    'an array of pointers',
    'quiet',
    'struct $node { int a «|, b»; }; extern "C" const $node *const *$get_nodes(int *count);',
  ],
  [
    'a linked list',
    'quiet',
    'struct $node { $node *next; int a «|, b, c»; }; extern "C" const $node *$list_nodes(int *count);',
  ],
  ['a field made atomic', 'quiet', 'struct $s { «int|std::atomic<int>» z; }; $s *$f();'],
  ['an array made a std::array', 'quiet', 'struct $s { «int z[4]|std::array<int, 4> z»; }; $s *$f();'],
  ['an array made fields', 'source', 'struct $s { «int d[3]|int x, y, z»; }; void $f($s *);'],
  ['an array made two', 'source', 'struct $s { «int d[4]|int a[2], b[2]»; }; void $f($s);'],
  ['an array made fields of which one differs', 'breaks', 'struct $s { «int d[2]|int x; float y»; }; void $f($s *);'],
  ['an array made fields that cover its start', 'breaks', 'struct $s { «int d[3]|int x, y»; long z; }; void $f($s *);'],
  [
    'a struct made fields',
    'source',
    'struct $d { int width, height; }; struct $s { «$d extent|int width, height»; }; void $f($s *);',
  ],
  [
    'a struct made fields in another order',
    'breaks',
    'struct $d { int width, height; }; struct $s { «$d extent|int height, width»; }; void $f($s *);',
  ],
  [
    'a struct made longer names in another order',
    'breaks',
    'struct $d { int width, height; }; struct $s { «$d extent|int max_height, max_width»; }; void $f($s *);',
  ],
  ['a struct made an array', 'source', 'struct $d { int w, h; }; struct $s { «$d size|int size[2]»; }; void $f($s *);'],
  ['an array made a struct', 'source', 'struct $d { int w, h; }; struct $s { «int size[2]|$d size»; }; void $f($s *);'],
  [
    'a struct made an array of others',
    'breaks',
    'struct $d { int w, h; }; struct $s { «$d size|float size[2]»; }; void $f($s *);',
  ],
  [
    'a struct made one number',
    'breaks',
    'struct $d { int w, h; }; struct $s { «$d size|double size»; }; void $f($s *);',
  ],
  ['rows made one array', 'source', 'struct $s { float «m[2][3]|m[6]»; }; void $f($s *);'],
  ['an array made rows', 'source', 'struct $s { float «m[6]|m[2][3]»; }; void $f($s *);'],
  ['rows of another length', 'breaks', 'struct $s { float «m[2][3]|m[3][2]»; }; void $f($s *);'],
  ['a pointer made an integer for pointers', 'source', 'struct $s { «void *|uintptr_t »p; }; void $f($s *);'],
  ['a pointer made another integer', 'breaks', 'struct $s { «void *|long »p; }; void $f($s *);'],
  ['fields made an array', 'source', 'struct $s { «int x, y|int xy[2]»; }; $s *$f();'],
  [
    'another struct with the fields swapped',
    'breaks',
    'struct $a { int width, height; }; struct $b { int height, width; }; extern "C" void $f(«$a|$b» *);',
  ],
  ['a size spelled out', 'quiet', 'struct $s { uint32_t size_of_struct; int a «|, b»; }; extern "C" void $f($s *);'],
  [
    'a size that is called after its struct',
    'quiet',
    'struct $config { size_t config_size; int a «|, b, c»; }; extern "C" void $f($config *);',
  ],
  [
    'a size after the tags of a header',
    'quiet',
    'struct $header { int magic, flags, size; }; struct $s { $header h; int a «|, b»; }; void $f($s *);',
  ],
  [
    'a comment about another array',
    'quiet',
    'struct $s { int a «|, b»; };\n/** Looks a name up in the array of devices. */\nextern "C" const $s *$find(const char *name);',
  ],
  ['data without a size', 'quiet', 'struct $s { int a «|, b»; }; struct $c { const $s *data() const; }; $c *$f();'],
  [
    'a constant struct that queries take',
    'doubt',
    'struct $s { int a «|, b»; }; const $s *$current(); int $get_info(const $s *, int what, void *value);',
  ],
  [
    'defaults that callers copy',
    'breaks',
    'struct $s { int a «|, b»; }; const $s *$defaults(); int $init(const $s *);',
  ],
  [
    'a size as the third field of a header',
    'quiet',
    'struct $h { int magic, flags, size; }; struct $s { $h h; int a «|, b»; }; void $f(const $s *);',
  ],
  ['a leading length', 'doubt', 'struct $s { unsigned length; int a «|, b»; }; void $f($s *);'],
  ['a length beside a width', 'breaks', 'struct $s { int length, width «|, height»; }; void $f($s *);'],
  ['the length of a text', 'breaks', 'struct $s { int length; char text[8]; «|int b;» }; void $f($s *);'],
  [
    'an array that another function counts',
    'breaks',
    'struct $d { int a[2] «|, b»; }; const $d *$devices(); int $device_count();',
  ],
  [
    'an output that another function counts',
    'breaks',
    'struct $d { int a «|, b»; }; int $get_agent_list(const $d **); int $num_agents();',
  ],
  [
    'one of the things that a function counts',
    'quiet',
    'struct $d { int a «|, b»; }; const $d *$device(); int $device_count();',
  ],
  [
    'settings beside a count of others',
    'quiet',
    'struct $d { int a «|, b»; }; const $d *$settings(); int $device_count();',
  ],
  [
    'a handle that got a struct, and a constant twin',
    'quiet',
    'typedef «void|struct $s» *$h; «|typedef const $s *$const_h;» extern "C" int $f(«$h|$const_h»);',
  ],
  [
    'a list that ends with an empty entry',
    'breaks',
    'struct $s { const char *name; «|int more;» };\n/** Ends with an entry whose name is null. */\nconst $s *$options();',
  ],
  ['a flexible array of another type', 'breaks', 'struct $s { int n; «float|int» d[]; }; $s *$make(int);'],
  [
    'the message of a struct',
    'breaks',
    '#define $MAX_MSG_SIZE «64|96»\nstruct $s { char m[$MAX_MSG_SIZE]; }; void $f($s *);',
  ],
  ['the sign of a bit-field', 'doubt', 'struct $s { «unsigned|int» level : 3; }; void $f($s *);'],
  [
    'fields that traded places under new names',
    'breaks',
    'struct $s { int «row_count, col_count|num_cols, num_rows»; }; void $f($s *);',
  ],
  [
    'fields that kept their places under new names',
    'source',
    'struct $s { int «row_count, col_count|num_rows, num_cols»; }; void $f($s *);',
  ],
  [
    'a record that inline code steps past',
    'breaks',
    'struct $r { long a «|, b»; }; inline const $r *$next(const $r *r) { return r + 1; } const $r *$f();',
  ],
  [
    'a record that inline code steps past by its size',
    'quiet',
    'struct $r { long size «|, b»; }; inline const $r *$next(const $r *r) { return (const $r *)((const char *)r + r->size); } const $r *$f();',
  ],
  [
    "a record that inline code walks in its caller's range",
    'quiet',
    'struct $u { long a «|, b»; }; const $u *$f(); inline long $sum(const $u *u, int count) { long s = 0; for (; count--; ++u) s += u->a; return s; }',
  ],
  [
    'a record that inline code walks to its end',
    'breaks',
    'struct $u { long a «|, b»; }; const $u *$f(); inline long $find(const $u *u, int id) { while (u->a != id) ++u; return u->a; }',
  ],
  [
    "a record named like a template's parameter",
    'quiet',
    'struct $n { long a «|, b»; }; const $n *$f(); template <class $n> $n *$after($n *p) { return p + 1; }',
  ],
  [
    'renamed fields that share only words of measure',
    'source',
    'struct $s { long «size, count|byte_count, array_size»; }; void $f($s *);',
  ],
])

test('the length of an array that broke its struct is no doubt of its own', () => {
  expect(changesOf('the message').flatMap(({ doubts }) => doubts.slice(0, 1))).toEqual([])
})
