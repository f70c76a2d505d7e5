import { expect, test } from 'vitest'
import { testKinds } from '@/test/support/type-kinds'

const changesOf = testKinds([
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
    'an integer that is called after a struct',
    'breaks',
    'typedef struct { int «x, y|y, x»; } $launch_t; extern "C" int $submit(uint64_t launch);',
  ],
  [
    'a struct among variable arguments',
    'breaks',
    'typedef struct { int «x, y|y, x»; } $opt_t; extern "C" int $set_option(int option, ...);',
  ],
  [
    'a query about memory',
    'breaks',
    'typedef struct { int «x, y|y, x»; } $pool_info_t; extern "C" int $amd_memory_pool_get_info(int what, void *value);',
  ],
  [
    'a void pointer under a typedef',
    'breaks',
    'typedef struct { long «a, b|b, a»; } $stats_t; typedef void *$blob_t; extern "C" int $get_stats($blob_t out);',
  ],
  [
    'a struct that is handed out and asked for',
    'breaks',
    'struct $s { int a «|, b»; }; extern "C" const $s *$current();\n/** value is a ::$s */ extern "C" int $get_info(int what, void *value);',
  ],
  [
    'an answer with a constructor',
    'breaks',
    'struct $s { int «a, b|b, a»; $s() : a(0), b(0) {} }; extern "C" int $get_info(int what, void *value);',
  ],
  [
    'a struct of inline code beside a buffer',
    'doubt',
    'struct $s { int «a, b|b, a»; }; int $generate(void *output, size_t n); inline int $sum($s s) { return s.a; }',
  ],
  [
    'a packet that inline code reads',
    'breaks',
    'struct $packet { int «a, b|b, a»; }; int $submit(void *packet); inline int $kind(const $packet *p) { return p->a; }',
  ],
  [
    'an answer that is a pointer',
    'doubt',
    'struct $s { int a «|, b»; }; enum $e {\n/** Its type is const $s *. */\n$CUR }; int $get_info($e what, void *value);',
  ],
  [
    'an answer behind the pointer that is passed',
    'breaks',
    'struct $s { int a «|, b»; }; enum $e {\n/** value is a pointer to a $s. */\n$CUR }; int $get_info($e what, void *value);',
  ],
  [
    'a struct that is created as an integer',
    'breaks',
    'typedef struct { int64_t «kind, value|value, kind»; } $signal_t; uint64_t $signal_create(int v);',
  ],
  [
    'what is sent and given back',
    'breaks',
    'struct $s { int «a, b|b, a»; }; int $submit(void *data, void (*done)(void *data));',
  ],
  ['a result that is called after a struct', 'breaks', 'struct $limits_t { int «a, b|b, a»; }; long $get_limits();'],
  [
    'a struct beside an integer of another name',
    'doubt',
    'struct $s { int «a, b|b, a»; }; int $ring(unsigned long doorbell_value);',
  ],
  [
    'the queue of the library, with more behind it',
    'doubt',
    'struct $q { int id; }; struct $x { $q q; int «|a,» b; }; int $create($q **); int $ring(unsigned long value);',
  ],
])

test('a struct that starts with one of the library is not said to be allocated by callers', () => {
  expect(changesOf('the queue').flatMap(({ doubts }) => doubts.slice(0, 1))).toEqual([
    expect.stringMatching(/^Moved: b/),
  ])
})
