import { expect, test } from 'vitest'
import { wantIn } from './wants'

test.each([
  ['castxml was not found. Install castxml with `sudo apt install castxml g++`.', 'castxml'],
  ['castxml does not run with this g++. Install castxml.', 'castxml with g++'],
  ['castxml needs g++ and the headers of libc and libstdc++. Install them.', 'g++'],
  ['The headers of libc and libstdc++ are not installed. Install them.', 'g++'],
  ['The parser crashed or ran out of memory.', 'castxml'],
  ['The parser ran out of time before it came to this header.', 'castxml'],
  ['The parser failed and gave no reason.', 'castxml'],
  ['abidw was not found. Install it. Then pull or ingest the packages again.', 'abidw'],
  ['abidw crashed or ran out of memory.', 'abidw'],
  ['abidw ran out of time.', 'abidw'],
  ['abidw could not read it.', 'abidw'],
])('what version 0.1.0 stored as "%s" waits for %s', (failure, tool) => {
  expect(wantIn(failure)).toEqual({ tool })
})

test.each([
  'a.h:1: castxml was not found.',
  'Layouts for mips cannot be worked out on an x86_64 machine.',
  'abidw found the types of no export in it, as happens with line tables only.',
])('"%s" waits for nothing', (failure) => {
  expect(wantIn(failure)).toBeNull()
})
