import { testKinds } from '@/test/support/type-kinds'

testKinds([
  ['a slot that changed', 'breaks', 'struct $ops { int (*a)(«int|double»); int (*b)(); };'],
  ['a slot that went', 'breaks', 'struct $table { int (*a)(); «int (*b)()|void *reserved»; int (*c)(); };'],
  [
    'slots that left their struct',
    'source',
    'struct $in { int (*open)(); int (*close)(); }; struct $s { «$in io;|int (*open)(); int (*close)();» }; void $f($s *);',
  ],
  [
    'the same where others took their places',
    'breaks',
    'struct $in { int (*open)(); int (*close)(); }; struct $s { «$in io;|int (*read)(); int (*write)();» }; void $f($s *);',
  ],
  ['a slot under another name', 'doubt', 'struct $table { int (*a)(); int (*«b|z»)(); };'],
  [
    'a table with a bare version',
    'breaks',
    '#define $TABLE_MAJOR_VERSION «1|2»\nstruct $Table { uint32_t version; int (*a)(); «|int (*n)();» int (*b)(); }; extern "C" void $reg(void (*)(void *table));',
  ],
  [
    'a table of void pointers',
    'breaks',
    'struct $ApiTable { size_t size; void *open_fn; «|void *flush_fn;» void *close_fn; }; extern "C" void $f();',
  ],
  [
    'a few callbacks among other fields',
    'breaks',
    'struct $callbacks_t { int id, kind, flags; void (*«on_a|on_b»)(); void (*«on_b|on_a»)(); }; extern "C" void $f();',
  ],
  [
    'a table that grew inside another',
    'breaks',
    'struct $In { int (*a)(); «|int (*n)();» }; struct $In2 { int (*c)(); }; struct $ApiTable { $In core; $In2 ext; }; extern "C" void $f();',
  ],
  [
    "a slot's parameters swapped",
    'breaks',
    'struct $ApiTable { size_t size; int (*a)(«int width, int height|int height, int width»); }; extern "C" void $f();',
  ],
  [
    'a table in an inner folder',
    'breaks',
    'struct $DispatchTable { size_t size; int (*«a|b»)(); int (*«b|a»)(); };',
    'amd_detail/api_trace.h',
  ],
  [
    "a slot's array parameter",
    'breaks',
    'struct $ApiTable { size_t size; void (*get)(char uuid[«8|16»]); }; extern "C" void $f();',
  ],
  [
    'a table that says that it changed',
    'doubt',
    '#define $TABLE_MAJOR «1|2»\nstruct $v { int major_id; }; struct $table { $v version; int «(*a)(), (*b)()|(*b)(), (*a)()»; };',
  ],
  [
    'a slot that changed in such a table',
    'breaks',
    '#define $TABLE_MAJOR «1|2»\nstruct $v { int major_id; }; struct $table { $v version; int (*a)(«int|double»); };',
  ],
  [
    "a table beside another's major version",
    'breaks',
    '#define $EXT_TABLE_MAJOR «1|2»\nstruct $v { int major_id; }; struct $table { $v version; int «(*a)(), (*b)()|(*b)(), (*a)()»; };',
  ],
  [
    'a slot that went to another declared function',
    'breaks',
    'int $flush(); int $wait(); struct $Table { int (*a)(); decltype($wait)* «$flush_fn|$wait_fn»; };',
  ],
  [
    'a table that grew, and that the library fills without its size',
    'breaks',
    'struct $pfn { int (*a)(); int (*b)(); «|int (*c)();» };\n/** Fills a $pfn. */\nvoid $f(int extension, void *table);',
  ],
  [
    'the same with its size',
    'quiet',
    'struct $pfn { int (*a)(); int (*b)(); «|int (*c)();» };\n/** Fills a $pfn. */\nvoid $f(long table_length, void *table);',
  ],
  [
    'a table that is filled for a minor version',
    'quiet',
    'struct $pfn { int (*a)(); int (*b)(); «|int (*c)();» };\n/** Fills a $pfn. */\nvoid $f(int minor, void *table);',
  ],
  [
    'the same where its name holds that version',
    'breaks',
    'struct $1_00_pfn { int (*a)(); int (*b)(); «|int (*c)();» };\n/** Fills a $1_00_pfn. */\nvoid $f(int version_minor, void *table);',
  ],
  [
    'a table that the library hands out and takes back',
    'quiet',
    'struct $pfn { int (*a)(); int (*b)(); «|int (*c)();» };\n/** Gives a $pfn. */\nvoid *$get();\n/** Takes the $pfn. */\nvoid $restore(void *table);',
  ],
])
