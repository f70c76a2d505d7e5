import { testKinds } from '@/test/support/type-kinds'

testKinds([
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
  ['a function that became variadic', 'doubt', 'extern "C" int $f(int, double «|, ...»);'],
  ['a function that is no longer variadic', 'doubt', 'extern "C" int $f(const char * «, ...|»);'],
  ['a function that got C linkage', 'quiet', '«|extern "C"» int $f(int);'],
  ['a narrow parameter that was widened', 'doubt', 'extern "C" void $f(«short|int» on);'],
  ['the same in a callback', 'breaks', 'typedef void (*$cb)(«short|int» on); extern "C" void $f($cb);'],
  [
    'a complex number as its class',
    'quiet',
    '#include <complex>\nextern "C" void $f(«float _Complex|std::complex<float>» v);',
  ],
])
