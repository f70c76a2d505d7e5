import { machine } from 'node:os'
import { beforeAll, expect, test } from 'vitest'
import { readDeclarations } from '@/ingest/headers/read'
import type { Declaration } from '../../facts/declarations'
import { compareTypes } from './compare'

const HEADER = `
template <class V> struct Tol { Tol(); «V|double» tol; };
template <class V> struct Len { «int|double» size() const; «V|int» norm() const; };
template <class V> struct Fmt { enum E { Dense, «|Block,» Sparse }; int is(E) const; };
template <class V> struct Buf { «V *d; long n|long n; V *d»; };
template <class V> long count(const Buf<V> &);
template <class V> struct Ext { V *d; «|long room;» long n; void fill() { n = 7; } };
extern template struct Ext<double>;
template <class V> struct Own { V *d; «|long room;» long n; void fill() { n = 7; } void more(); };
template <class W> struct Dep { Dep(); typename W::value_type tol; «|W r;» };
template <class V> struct Idx { Idx(); «V|int» n; };
template <class V> struct Pad { Pad(); int tag; «|int more;» V v; };
class Made { Made(); int id; «|long more;» public: static Made *create(); };
class Open { Open(); int id; «|long more;» public: static Open *create(); static Open make() { return Open(); } };
`

let sides: Declaration[][]
beforeAll(async () => {
  const read = async (side: string) => {
    const text = HEADER.replace(/«([^|]*)\|([^»]*)»/g, side)
    return (await readDeclarations([{ path: 'include/a.h', text }], [], machine())).declarations
  }
  sides = await Promise.all([read('$1'), read('$2')])
})

const changesFor = (symbols: string[]) => compareTypes(sides[0], sides[1], symbols)

test.each([
  ['a field that changes for float', ['_ZN3TolIfEC1Ev'], ['Tol<float> breaks']],
  ['the same for double, where it does not', ['_ZN3TolIdEC1Ev'], []],
  ['a result, for an instance that has no sample', ['_ZNK3LenIsE4sizeEv'], ['Len<float>::size breaks']],
  ["a result that was the sample's argument", ['_ZNK3LenIiE4normEv'], ['Len<float>::norm is in doubt']],
  ['a member type of an instance that has no sample', ['_ZNK3FmtIsE2isENS0_1EE'], ['Fmt<float>::E breaks']],
  ['what a function template takes', ['_Z5countIfElRK3BufIT_E'], ['Buf<float> breaks']],
  ['an inline method of an extern template', ['_ZN3ExtIdE4fillEv'], ['Ext<double> breaks']],
  ['an inline method that each program has a copy of', ['_ZN3OwnIdE4fillEv'], []],
  ["a field that was the sample's argument", ['_ZN3IdxIiEC1Ev'], ['Idx<float> is in doubt']],
  ['the same for an integer of another size', ['_ZN3IdxIlEC1Ev'], ['Idx<double> breaks']],
  ['a field in the padding that a long leaves', ['_ZN3PadIlEC1Ev'], []],
  ['a template that no sample fits', ['_ZN3DepI3VecEC1Ev'], ['Dep is in doubt']],
])('%s', (_, symbols, expected) => {
  const told = changesFor(symbols).filter(({ breaks, doubts }) => breaks || doubts.length > 0)
  expect(told.map(({ name, breaks }) => `${name} ${breaks ? 'breaks' : 'is in doubt'}`)).toEqual(expected)
})

test('the instances of one template are one change, which all their exports reach', () => {
  const symbols = ['_ZNK3LenIdE4sizeEv', '_ZNK3LenIfE4sizeEv']
  expect(changesFor(symbols)).toMatchObject([
    {
      name: 'Len<double>::size',
      notes: ['Other instances that changed: Len<float>::size.'],
      reachedBy: symbols.map((symbol) => ({ symbol })),
    },
  ])
})

test.each([
  ['Made', false],
  ['Open', true],
])('a private constructor lets callers allocate %s only through inline code', (name, breaks) => {
  expect(changesFor([`_ZN4${name}C1Ev`, `_ZN4${name}6createEv`])).toMatchObject([{ name, breaks }])
})
