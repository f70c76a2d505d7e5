import { testKinds } from '@/test/support/type-kinds'

testKinds([
  ['a destructor within a pair', 'breaks', 'struct $s { long a; «|~$s() {}» }; void $f(std::pair<$s, long>);'],
  [
    'the elements of a span',
    'breaks',
    'template <class T> struct $span { T *data; long size; }; struct $e { int a «|, b»; }; $span<$e> $f();',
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
  [
    "a destructor in a template's instance",
    'breaks',
    'template <class T> struct $h { T a; «|~$h() {}» }; void $f($h<long>);',
  ],
  ['a longer tuple', 'breaks', '«std::tuple<int, int>|std::tuple<int, int, int>» $f();'],
  ["a template's default argument", 'source', 'template <class T «= int|»> struct $c { T a; }; void $f();'],
  ["a template's field", 'source', 'template <class T> struct $c { T «a|b»; }; void $f();'],
  ['a variable template', 'source', '«template <class T> constexpr T $pi = T(3);|» void $g();'],
  [
    'an inline overload that a template took over',
    'quiet',
    'inline void $f(int) {} «inline void $f(long) {}|template <class T> void $f(T) {}»',
  ],
  ['a default type of a template', 'source', 'template <class T = «float|double»> struct $B { T v; }; int $f();'],
  ['a default number of a template', 'source', 'template <class T, int N = «4|8»> struct $B { T v[N]; }; int $f();'],
  [
    'a default type under a typedef',
    'quiet',
    'typedef float $real; template <class T = «float|$real»> struct $B { T v; }; int $f();',
  ],
  [
    'template defaults in other spellings',
    'quiet',
    'template <class T = «unsigned|uint32_t», int N = «16|0x10»> struct $B { T v; }; int $f();',
  ],
  [
    'a default type of a function template',
    'source',
    'template <class T = «float|double»> T $zero() { return 0; } int $f();',
  ],
  [
    'a default type that a function template lost',
    'source',
    'template <class T «= float|»> T $zero() { return 0; } int $f();',
  ],
  [
    'a lost default type that calls deduce',
    'quiet',
    'template <class T «= float|»> T $same(T v) { return v; } int $f();',
  ],
  ['a default type of an alias template', 'source', 'template <class T = «float|double»> using $P = T*; int $f();'],
  [
    'a default type that changed as another was added',
    'source',
    'template <class T = «float|double»«|, int N = 1»> struct $B { T v; }; int $f();',
  ],
  [
    'a template parameter that no call deduces',
    'source',
    'template <class T«|, class U»> int $g(T) { return 1; } int $f();',
  ],
  [
    'an instance that only a container holds',
    'breaks',
    'template <class T> struct $b { T v; «|T w;» }; struct $s { int a; }; std::vector<$b<$s>> $f();',
  ],
  [
    'an instance that only a callback takes',
    'breaks',
    'namespace $n { template <class T, int N = 2> struct E { T «a, b|b, a»; }; void f(std::function<void(const E<float> &)>); }',
  ],
  [
    'an instance in an instance in a container',
    'breaks',
    'template <class T> struct $b { T «v, w|w, v»; }; std::map<int, std::vector<$b<std::vector<int>>>> $f();',
  ],
  [
    'an instance that a smart pointer hands out, and that grew',
    'quiet',
    'template <class T> struct $b { T v; «|T w;» }; std::shared_ptr<const $b<int>> $f();',
  ],
  [
    'a member type of an instance in a container',
    'breaks',
    'template <class T> struct $b { struct In { «T a, b|T b, a»; }; }; std::vector<$b<int>::In> $f();',
  ],
  [
    'a member type of an instance behind a pointer',
    'breaks',
    'template <class T> struct $b { struct In { «T a, b|T b, a»; }; }; $b<int>::In *$f();',
  ],
  [
    'a member enum of an instance',
    'breaks',
    'template <class T> struct $b { enum E { A, «|N,» B }; }; std::map<int, $b<int>::E> $f();',
  ],
  [
    'a member template of an instance',
    'breaks',
    'template <class T> struct $b { template <class U> struct In { «T a; U b|U b; T a»; }; }; std::vector<$b<int>::In<long>> $f();',
  ],
  [
    'a member type that nothing reaches',
    'quiet',
    'template <class T> struct $b { struct In { T a; }; struct Out { «T a, b|T b, a»; }; }; std::vector<$b<int>::In> $f();',
  ],
  [
    'an instance that only the layout of another shows',
    'breaks',
    'template <class T> struct $c { «T a, b|T b, a»; }; template <class T> struct $b { $c<T> *c; }; $b<int> *$f();',
  ],
  [
    'a constant of a template that the library instantiates',
    'breaks',
    'template <class T> struct $m { static constexpr int kSorted = «1|2»; int is(int); };',
  ],
  [
    'an anonymous enum of such a template',
    'breaks',
    'template <class T> struct $m { enum { kDense, «|kBlock,» kSparse }; int is(int); };',
  ],
  [
    'a constant of a template that programs instantiate',
    'quiet',
    'template <class T> struct $m { static constexpr int kWaves = «1|2»; int is(int) { return kWaves; } }; void $f($m<int> *);',
  ],
])
