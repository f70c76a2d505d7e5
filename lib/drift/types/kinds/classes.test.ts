import { testKinds } from '@/test/support/type-kinds'

testKinds([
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
  [
    'virtual overloads swapped',
    'breaks',
    'struct $i { virtual void «a(int)|a(unsigned)» = 0; virtual void «a(unsigned)|a(int)» = 0; }; $i *$f();',
  ],
  [
    'const and other virtual overloads swapped',
    'breaks',
    'struct $i { virtual int a() «const|» = 0; virtual int a() «|const» = 0; }; $i *$f();',
  ],
  [
    'a parameter that hides a private field',
    'quiet',
    'class $q { int «a, b|b, a»; public: void set(int a, int b); void one(int a) { set(a, 1); } };',
  ],
  [
    'an interface that callers register',
    'breaks',
    'struct $i { virtual void a() = 0; «|virtual void b() = 0;» }; void $register_it($i *); $i *$make_default();',
  ],
  [
    'an interface without a factory',
    'breaks',
    'struct $i { virtual void a() = 0; «|virtual void b() = 0;» }; void $set_it($i *); $i *$get_it();',
  ],
  [
    'an interface with a factory',
    'doubt',
    'struct $i { virtual void a() = 0; «|virtual void b() = 0;» }; void $set_it($i *); $i *$get_it(); $i *$make();',
  ],
  [
    'a field that moved into a base',
    'quiet',
    'struct $a { long x; «|long y;» }; struct $d : $a { «long y;|» }; $d *$f();',
  ],
  [
    'a field that moved into a base that callers allocate',
    'breaks',
    'struct $a { long x; «|long y;» }; struct $d : $a { «long y;|» }; $d *$f(); void $g($a &, $a);',
  ],
  [
    'a field that moved into a base, to another offset',
    'breaks',
    'struct $a { «|long y;» long x; }; struct $d : $a { «long y;|» }; $d *$f();',
  ],
  [
    'a field that moved out of a base',
    'source',
    'struct $a { long x; «long y;|» }; struct $m : $a {}; struct $d : $m { «|long y;» }; $d *$f();',
  ],
  [
    'a field that moved out of a base that is handed out',
    'breaks',
    'struct $a { long x; «long y;|» }; struct $d : $a { «|long y;» }; $d *$f(); $a *$g();',
  ],
  ['a thrown class', 'breaks', 'struct $x { int «a, b|b, a»; };\n/** @throws $x */ void $f();'],
  ['a thrown class that grew', 'quiet', 'struct $y { int a «|, b»; };\n/** @throws $y */ void $f();'],
  [
    'an exception that nothing is said to throw',
    'doubt',
    'struct $x : std::exception { int «a, b|b, a»; }; void $f();',
  ],
  [
    'private fields under a macro that casts',
    'doubt',
    'class $q { int «a, b|b, a»; public: void m(); };\n#define $DEPTH(q) (*(int *)&(q))',
  ],
  [
    'private fields under a method that casts',
    'doubt',
    'class $q { int «a, b|b, a»; public: void m(); int d() { return *reinterpret_cast<int *>(this); } };',
  ],
  [
    'private fields under a function that casts',
    'doubt',
    'class $q { int «a, b|b, a»; public: void m(); }; inline int $d(const $q &q) { return *(const int *)&q; }',
  ],
  [
    'private fields beside a cast of something else',
    'quiet',
    'class $q { int «a, b|b, a»; public: void m(); int d(void *p) { return *(int *)p; } };',
  ],
  [
    'a pimpl that inline code reads',
    'breaks',
    'namespace $n { namespace detail { struct I { int «a, b|b, a»; }; } class D { std::shared_ptr<detail::I> p; public: void m(); int a() const { return p->a; } }; }',
  ],
  [
    'an empty member that takes no room',
    'breaks',
    'struct $e {}; struct $s { «|[[no_unique_address]]» $e e; long v; }; void $f($s *);',
  ],
  [
    'an empty base that gained state',
    'breaks',
    'struct $t { «|long t;» }; struct $p { long v; }; struct $w : $t, $p {}; $w *$make();',
  ],
  ['the result of a private method', 'quiet', 'class $c { «int|double» helper(); public: int get(); };'],
  [
    'the same where inline code calls it',
    'breaks',
    'class $c { «int|double» helper(); public: int get() { return helper(); } };',
  ],
  [
    'a method made pure in a class that callers can make',
    'breaks',
    'struct $c { virtual ~$c(); virtual int run() «|= 0»; }; $c *$f();',
  ],
  [
    'the same where a friend calls it',
    'breaks',
    'class $c { static «int|double» helper(); friend int $g(); }; inline int $g() { return $c::helper(); }',
  ],
  [
    'a method made pure where callers cannot destroy the class',
    'source',
    'struct $c { virtual int run() «|= 0»; virtual void release(); protected: virtual ~$c(); }; $c *$f();',
  ],
  [
    'the same where the constructor wants hidden state',
    'source',
    'struct $impl; struct $c { $c($impl &); virtual ~$c(); virtual int run() «|= 0»; }; $c *$f();',
  ],
  [
    'the same in a template with a protected constructor',
    'quiet',
    'template <class T> struct $c { virtual ~$c(); virtual int run() «|= 0»; protected: $c(); }; $c<float> *$f(); $c<double> *$g();',
  ],
])
