// What `compat --require` holds a table to.
import { InputError } from '@/lib/errors'
import { cellIn, releaseName } from '@/lib/output/compat'
import type { Compat, CompatAnswer, CompatRelease } from '@/lib/resources'
import { listed } from '@/lib/words'

interface Unmet {
  answer: CompatAnswer
  message: string
}

const isGpu = (word: string): boolean => /^gfx[^:]*$/.test(word)

function releasesNamed({ releases }: Compat, name: string): CompatRelease[] {
  const named = releases.filter(({ distro, release }) => [release, `${distro}/${release}`].includes(name))
  if (named.length > 0) return named
  const all = listed(
    releases.map(({ distro, release }) => `${distro}/${release}`),
    12,
  )
  throw new InputError(`--require: "${name}" is neither a release nor a processor such as gfx1100. There are ${all}.`)
}

function unmetIn(row: CompatRelease, processors: string[]): Unmet[] {
  const cells = processors.map((processor) => {
    const cell = cellIn(row, processor)
    if (!cell) throw new InputError(`--require: ${processor} is not a known GPU.`)
    return cell
  })
  const unmet = (what: string, answer: CompatAnswer, reason?: string | null): Unmet[] =>
    answer === 'yes'
      ? []
      : [{ answer, message: `${what} is required, and the answer is "${answer}". ${reason ?? ''}`.trim() }]
  const loading = unmet(releaseName(row), row.loads, row.reasons[0])
  if (row.loads === 'no') return loading
  return [
    ...loading,
    ...cells.flatMap((each) => unmet(`${each.processor} on ${releaseName(row)}`, each.answer, each.reason)),
  ]
}

/**
 * Each GPU is required on each release that is named, or else on all. `RELEASE:GPU` requires one pair. Without any
 * word, each release is held to the targets of its policy.
 */
export function unmetPromises(compat: Compat, given: string[]): Unmet[] {
  const words = given.flatMap((each) => each.split(',')).map((word) => word.trim())
  if (words.length === 0) return compat.releases.flatMap((row) => unmetIn(row, row.promised))
  const gpus = words.filter(isGpu)
  const pairs = words.flatMap((word) => {
    const [, name, gpu] = /^(.+):(gfx[^:]*)$/.exec(word) ?? []
    return isGpu(word) ? [] : releasesNamed(compat, name ?? word).map((row) => ({ row, gpu }))
  })
  const rows = compat.releases.filter((row) => pairs.length === 0 || pairs.some((pair) => pair.row === row))
  return rows.flatMap((row) => {
    const own = pairs.flatMap((pair) => (pair.row === row && pair.gpu) || [])
    return unmetIn(row, [...new Set([...gpus, ...own])])
  })
}
