import { expect, test } from 'vitest'
import { withoutUrl } from './without-url'

test.each([
  ['git@host.example:team/k3y-9f2a.git', "'team/k3y-9f2a.git' is no repository", "'…/…' is no repository"],
  ['https://me:pa%24sw0rd@host.example/a', 'host.example refused pa$sw0rd', 'host.example refused …'],
  ['https://host.example/a?key=k3y-9f2a', "cannot reach 'https://other.example/b'", "cannot reach 'it'"],
])('takes %s out of a message', (url, message, shown) => {
  expect(withoutUrl(message, url, 'it')).toBe(shown)
})
