import fc from 'fast-check'
import { expect, test } from 'vitest'
import { seeded } from '@/test/support/random-packages'
import { oncePer } from '../collections'
import { derived, scopeOf } from '../memo'
import { inReleaseOrder, lookup } from './lookup'
import { perRun } from './runs'

const KEYS = ['a', 'b', 'c', 'd', 'e']
const pack = (number, keys = []) => ({ name: `package${number}`, architecture: 'x86_64', keys })
const many = (count) => Array.from({ length: count }, (_, number) => pack(number, [KEYS[number % 5], `own${number}`]))
const releaseOf = (builds, previous = null) => scopeOf({}, { builds: builds.toSorted(inReleaseOrder) }, previous)
const itemsOf = oncePer((build) => [{ build }])

test('a lookup that follows a line of changes gives what a search of each release gives', () => {
  const holding = lookup(
    (_, build) => itemsOf(build),
    ({ build }) => build.keys,
  )
  const holders = derived((release, key) => holding(release, key).map(({ build }) => build))
  const change = fc.tuple(fc.nat(150), fc.option(fc.subarray(KEYS), { freq: 3 }))
  const property = fc.property(fc.array(fc.array(change, { maxLength: 40 })), (steps) => {
    let release = releaseOf(many(100))
    for (const changes of [[], ...steps]) {
      const byName = new Map(release.builds.map((build) => [build.name, build]))
      for (const [number, keys] of changes) {
        const build = pack(number, keys)
        if (keys) byName.set(build.name, build)
        else byName.delete(build.name)
      }
      release = releaseOf([...byName.values()], release)
      for (const key of KEYS)
        expect(holders(release, key)).toEqual(release.builds.filter(({ keys }) => keys.includes(key)))
    }
  })
  fc.assert(property, seeded(100))
})

test('a package that comes or goes has only its neighbours collected again', () => {
  let read = 0
  const names = perRun((_, builds) => {
    read += builds.length
    return builds.map(({ name }) => name)
  })
  const builds = many(2_000)
  const release = releaseOf(builds)
  names(release)
  for (const changed of [builds.slice(1), builds.toSpliced(1_000, 1), [...builds, pack(1_234.5)]]) {
    read = 0
    const next = releaseOf(changed, release)
    expect(names(next).flat()).toEqual(next.builds.map(({ name }) => name))
    expect(read).toBeLessThan(100)
  }
})
