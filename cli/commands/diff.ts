import type { Command } from 'commander'
import { asGate, finishGate, type GateOptions } from '../gate'
import { progress } from '../output'

interface Options extends GateOptions {
  policy?: string
  oldRelease?: string
  newRelease?: string
  complete?: boolean
  rebuild?: boolean
}

export function diff(program: Command): void {
  asGate(program.command('diff <old> [new]'))
    .description('judge NEW against OLD, each a package, library, report or folder; needs no database')
    .option('--policy <file>', 'a policy file')
    .option('--old-release <name>', "use the policy's overrides of this release for OLD")
    .option('--new-release <name>', "use the policy's overrides of this release for NEW")
    .option('--complete', 'NEW is a whole release, so a package that it lacks was removed')
    .option('--rebuild', 'the two are builds of one source, even though they state no version')
    .action(async (first: string, second: string | undefined, options: Options) => {
      const [{ diffPaths }, { policyFor }, { judge }] = await Promise.all([
        import('@/ingest/diff'),
        import('@/lib/abi/policy'),
        import('@/lib/verdict/verdict'),
      ])
      const file = options.policy ? await (await import('@/ingest/policy')).readPolicy(options.policy) : null
      const side = (path: string, release?: string): Parameters<typeof diffPaths>[1] => ({
        path,
        policy: policyFor(file?.policy ?? null, release),
      })
      const older = second === undefined ? null : side(first, options.oldRelease)
      const { drift, rebuilds, ...assessment } = await diffPaths(older, side(second ?? first, options.newRelease), {
        ...options,
        progress,
      })
      const judgement = judge(assessment)
      const report = { ...judgement, subject: second ?? first, baseline: older && first, cautions: [] }
      await finishGate(report, { ...judgement, drift, rebuilds }, options)
    })
}
