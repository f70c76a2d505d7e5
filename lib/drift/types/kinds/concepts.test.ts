import { testKinds } from '@/test/support/type-kinds'

// These are apart since they need C++20, which has each header of a batch parsed alone.
testKinds([
  ['a concept that asks for more', 'source', 'template <class T> concept $c = requires(T a) { a + a; «|T();» };'],
  ['a concept that asks for less', 'quiet', 'template <class T> concept $c = requires(T a) { a + a; «T();|» };'],
])
