import type { Release, Source } from '../resources'
import { VERDICTS } from '../verdict/verdict'

type Sample = [labels: Record<string, string>, value: number]
type Gauge<T> = [name: string, help: string, valueOf: (item: T) => number]

const OF_RELEASE: Gauge<Release>[] = [
  ['blockers', 'Blockers that are not waived.', ({ counts }) => counts.blockers],
  ['warnings', 'Warnings that are not waived.', ({ counts }) => counts.warnings],
  ['waived_findings', 'Findings under a waiver.', ({ counts }) => counts.waived],
  ['packages', 'Packages in the newest snapshot.', ({ packages }) => packages],
  [
    'checked_timestamp_seconds',
    "When the release's contents were last confirmed.",
    ({ freshness }) => seconds(freshness.checkedAt),
  ],
]

const OF_SOURCE: Gauge<Source>[] = [
  [
    'source_failing',
    "1 if the source's last pull failed or is held back.",
    ({ fault }) => Number(fault?.kind === 'failed' || fault?.kind === 'held'),
  ],
  ['source_stale', "1 if the source's data is overdue.", ({ stale }) => Number(stale)],
  [
    'source_success_timestamp_seconds',
    'When a pull last succeeded; 0 if none has.',
    ({ lastSuccessAt }) => seconds(lastSuccessAt),
  ],
]

function seconds(time: string | null): number {
  return time ? Date.parse(time) / 1_000 : 0
}

/** One gauge in Prometheus's text format. */
function gauge(name: string, help: string, samples: Sample[]): string {
  const metric = `rocm_health_${name}`
  const label = ([key, value]: [string, string]): string =>
    `${key}="${value.replaceAll(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`
  const lines = samples.map(([labels, value]) => `${metric}{${Object.entries(labels).map(label).join(',')}} ${value}\n`)
  return `# HELP ${metric} ${help}\n# TYPE ${metric} gauge\n${lines.join('')}`
}

export function prometheusMetrics(releases: Release[], sources: Source[]): string {
  const labelsOf = ({ distro, name }: Release): Sample[0] => ({ distro, release: name })
  const verdicts = releases.flatMap((release) =>
    VERDICTS.map((verdict): Sample => [{ ...labelsOf(release), verdict }, Number(verdict === release.verdict)]),
  )
  const gauges = <T>(all: Gauge<T>[], items: T[], labels: (item: T) => Sample[0]): string[] =>
    all.map(([name, help, valueOf]) =>
      gauge(
        name,
        help,
        items.map((item) => [labels(item), valueOf(item)]),
      ),
    )
  return [
    gauge('verdict', "1 for the release's verdict, 0 for the others.", verdicts),
    ...gauges(OF_RELEASE, releases, labelsOf),
    ...gauges(OF_SOURCE, sources, ({ name }) => ({ source: name })),
  ].join('')
}
