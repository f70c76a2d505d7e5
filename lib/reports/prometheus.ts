export type Sample = [labels: Record<string, string>, value: number]

/** One gauge in Prometheus's text format. */
export function gauge(name: string, help: string, samples: Sample[]): string {
  const metric = `rocm_health_${name}`
  const label = ([key, value]: [string, string]): string =>
    `${key}="${value.replaceAll(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`
  const lines = samples.map(([labels, value]) => `${metric}{${Object.entries(labels).map(label).join(',')}} ${value}\n`)
  return `# HELP ${metric} ${help}\n# TYPE ${metric} gauge\n${lines.join('')}`
}
