// The table of releases by GPUs, in words. GPUs with the same answers share a row.
import { distinct, groupBy } from '../collections'
import type { Compat, CompatAnswer, CompatRelease } from '../resources'
import { listed } from '../words'
import { markdown, markdownLink } from './escape'

const MARKS: Record<CompatAnswer, string> = { yes: '✅ yes', partly: '🟡 partly', no: '❌ no', unknown: '❔ unknown' }

export function releaseName({ distro, release }: CompatRelease): string {
  return `${distro} ${release}`
}

export function inputNames({ inputs }: Compat): string {
  return listed(
    inputs.map(({ name, version }) => `${name} ${version}`.trim()),
    3,
  )
}

export function cellIn({ gpus }: CompatRelease, wanted: string): CompatRelease['gpus'][number] | undefined {
  return gpus.find(({ processor }) => processor === wanted)
}

/** Each row has its labels, and an answer for each release. */
export function compatRows({ releases, targets }: Compat): { labels: string[]; answers: CompatAnswer[] }[] {
  const shown = targets.map(({ processor }) => processor)
  const answersFor = (processor: string): CompatAnswer[] =>
    releases.map((release) => cellIn(release, processor)?.answer ?? 'unknown')
  const others = releases.map(({ gpus }) => gpus.filter(({ processor }) => !shown.includes(processor)))
  const rest = others.map((cells): CompatAnswer => (cells.every(({ answer }) => answer === 'no') ? 'no' : 'unknown'))
  return [
    { labels: ['Loads'], answers: releases.map(({ loads }) => loads) },
    ...[...groupBy(shown, (processor) => answersFor(processor).join()).values()].map((labels) => ({
      labels,
      answers: answersFor(labels[0]),
    })),
    ...(others[0]?.[0] ? [{ labels: [shown[0] ? 'Other GPUs' : 'Any GPU'], answers: rest }] : []),
  ]
}

interface Reason {
  releases: string[]
  /** None where it is about loading. */
  gpus: string[]
  answer: CompatAnswer
  text: string
}

function reasonsIn(row: CompatRelease, shown: string[]): Reason[] {
  const releases = [releaseName(row)]
  // What leaves the loading open mostly leaves the GPUs open too.
  const isTold = (answer: CompatAnswer): boolean =>
    answer !== 'yes' && (answer !== 'unknown' || row.loads !== 'unknown')
  const cells = row.gpus.flatMap(({ processor, answer, reason }) =>
    isTold(answer) && reason && (shown.includes(processor) || shown.length === 0)
      ? {
          processor,
          answer,
          text: reason.replaceAll(/(?<= )gfx\w+(?=[ ,]|\.( |$))/g, (each) => (each === processor ? 'that GPU' : each)),
        }
      : [],
  )
  return [
    ...row.reasons.slice(0, 1).map((text) => ({ releases, gpus: [], answer: row.loads, text })),
    ...[...groupBy(cells, ({ text }) => text)].map(([text, same]) => {
      return { releases, gpus: same.map(({ processor }) => processor), answer: same[0].answer, text }
    }),
  ]
}

/** The first reason for each answer but "yes", once for all releases that share it. */
export function compatReasons({ releases, targets }: Compat): Reason[] {
  const shown = targets.map(({ processor }) => processor)
  const all = releases.flatMap((row) => reasonsIn(row, shown))
  return [...groupBy(all, ({ gpus, text }) => `${gpus} ${text}`).values()].map((same) => ({
    ...same[0],
    releases: same.flatMap((each) => each.releases),
  }))
}

/** `debian trixie and sid`. */
export function subjectOf({ releases, gpus }: Reason): string {
  const names = releases.map((name, at) => {
    const distro = `${name.split(' ', 1)[0]} `
    return releases[at - 1]?.startsWith(distro) ? name.slice(distro.length) : name
  })
  return listed(names, Infinity) + (gpus.length > 0 ? `, on ${listed(gpus, 4)}` : '')
}

/** What every answer rests on, each a sentence. */
export function compatCaveats({ releases, notChecked }: Compat): string[] {
  const assumed = distinct(releases.flatMap((row) => (row.loads === 'no' ? [] : row.assumed)))
  return [
    ...(releases.some(({ system }) => !system)
      ? ["An image brings its own libraries, and uses none of its host's."]
      : []),
    ...(assumed.length > 0 ? [`Assumed to be installed: ${listed(assumed)}.`] : []),
    ...notChecked.map((sentence) => `Not checked: ${sentence}`),
  ]
}

export function compatMarkdown(compat: Compat & { url?: string }): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`
  const notes = [...compatReasons(compat).map((each) => `${subjectOf(each)}: ${each.text}`), ...compatCaveats(compat)]
  return [
    line([inputNames(compat), ...compat.releases.map(releaseName)].map(markdown)),
    line(['---', ...compat.releases.map(() => ':-:')]),
    ...compatRows(compat).map(({ labels, answers }) =>
      line([markdown(labels.join(', ')), ...answers.map((each) => MARKS[each])]),
    ),
    ...(notes.length > 0 ? ['', ...notes.map((note) => `- ${markdown(note)}`)] : []),
    ...(compat.url ? ['', markdownLink('Checked with rocm-health', compat.url)] : []),
  ].join('\n')
}
