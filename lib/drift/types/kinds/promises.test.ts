import { testKinds } from '@/test/support/type-kinds'

testKinds([
  ['a function that is no longer noexcept', 'doubt', 'void $f(int) «noexcept|»;'],
  ['a method that became noexcept(false)', 'doubt', 'struct $s { int get() const noexcept«|(false)»; };'],
  ['a dropped throw()', 'doubt', 'extern "C" void $f(int) «throw()|»;'],
  ['a dropped attribute', 'doubt', 'extern "C" «__attribute__((nothrow))|» void $f(int);'],
  ['a constructor that may throw', 'doubt', 'struct $s { $s(int) «noexcept|»; };'],
  ['a move that may throw', 'doubt', 'struct $s { $s($s &&) «noexcept|»; };'],
  ['a destructor that may throw', 'doubt', 'struct $s { ~$s() «|noexcept(false)»; };'],
  ['one of two overloads', 'doubt', 'void $f(int) noexcept; void $f(char *) «noexcept|»;'],
  ['a template that the library instantiates', 'doubt', 'template <class T> T $f(T) «noexcept|»;'],
  ['a function that may return', 'doubt', '«[[noreturn]]|» void $f(int);'],
  ['an inline function that is no longer noexcept', 'source', 'inline void $f(int) «noexcept|» {}'],
  ['a callback that must be noexcept', 'source', 'typedef int (*$cb)(int) «|noexcept»; void $f(long);'],
  ['a callback that need not be noexcept', 'quiet', 'typedef int (*$cb)(int) «noexcept|»; void $f(long);'],
  ['a function that became noexcept', 'quiet', 'void $f(int) «|noexcept»;'],
  ['another spelling', 'quiet', 'void $f(int) «throw()|noexcept(true)»; struct $s { ~$s() «noexcept|»; };'],
  ['a noexcept that got a condition', 'quiet', 'template <class T> void $f(T) noexcept«|(sizeof(T) > 0)» {}'],
  ['a move that is left to the compiler', 'quiet', 'struct $s { $s($s &&) «noexcept|» = default; };'],
  ['a private method', 'quiet', 'class $s { void m() «noexcept|»; };'],
])
