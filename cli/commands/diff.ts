import { Option, type Command } from 'commander'
import { diffPaths, type DiffSide } from '@/ingest/diff'
import { policyFor } from '@/lib/policy'
import { distinct, entryOf } from '@/lib/collections'
import { gateOf, type FailOn } from '@/lib/verdict/gate'
import { judge, type Readiness } from '@/lib/verdict/verdict'
import { architectureOption } from '../arguments'
import { asGate, exitBy, finishGate, type GateOptions } from '../gate'
import { endProgress, log, print, progress } from '@/lib/output/terminal'

interface Options extends GateOptions {
  policy?: string
  oldRelease?: string
  newRelease?: string
  complete?: boolean
  upload?: boolean
  rebuild?: boolean
  architecture?: string
  cache?: string
  waivers?: string
  printWaivers?: boolean
}

/** An entry lists every symbol that it covers, and a report should not drown in them. */
const MOST_ENTRY_LINES = 200

/** The blank line keeps the entries apart from a file that lacks its last line break. */
function printEntries(entries: string[], readiness: Readiness, failOn: FailOn): void {
  endProgress()
  if (entries.length > 0) print(['', ...entries])
  else log('No blocker needs a waiver.')
  exitBy(gateOf(readiness, failOn))
}

export function define(program: Command): void {
  asGate(program.command('diff <old> [new]'))
    .description('judge NEW against OLD, each a package, library, report or folder; needs no database')
    .option('--policy <file>', 'a policy file')
    .option('--old-release <name>', "use the policy's overrides of this release for OLD")
    .option('--new-release <name>', "use the policy's overrides of this release for NEW")
    .option('--complete', 'NEW is a whole release, so a package that it lacks was removed; with --upload, OLD is one')
    .option('--upload', 'NEW is an upload into the release OLD: judge it as `check --with` does')
    .option('--rebuild', 'the two are builds of one source, even though they state no version')
    .addOption(architectureOption())
    .option('--cache <folder>', 'keep what was read there, by content, so that a later run need not read it again')
    .option('--waivers <file>', 'a waivers file')
    .addOption(
      new Option('--print-waivers', 'in place of the report, print the entries that would waive what fails').conflicts([
        'json',
        'format',
        'comment',
      ]),
    )
    .action(async (first: string, second: string | undefined, options: Options, command: Command) => {
      // Reading a policy takes YAML and schema libraries, which would slow every small diff.
      const file = options.policy ? await (await import('@/ingest/policy')).readPolicy(options.policy) : null
      for (const caution of file?.cautions ?? []) log(caution)
      const waiving = options.waivers || options.printWaivers ? await import('../waivers-file') : null
      const waivers = waiving && options.waivers ? await waiving.readWaivers(options.waivers) : []
      const side = (path: string, release?: string): DiffSide => ({
        path,
        policy: policyFor(file?.policy ?? null, release),
      })
      for (const release of distinct([options.oldRelease, options.newRelease])) {
        if (release !== undefined && !entryOf(file?.policy.releases ?? {}, release))
          log(`No policy has overrides for "${release}", so none apply.`)
      }
      const older = second === undefined ? null : side(first, options.oldRelease)
      const cache =
        options.cache === undefined
          ? undefined
          : await (await import('@/ingest/cache')).ScanCache.open(options.cache, [first, second ?? first], log)
      const { drift, rebuilds, ...assessment } = await diffPaths(older, side(second ?? first, options.newRelease), {
        ...options,
        cache,
        progress,
      }).finally(() => cache?.close())
      const { readiness, idle, entries } = waiving?.applyWaivers(
        assessment,
        waivers,
        options.failOn,
        waiving.printingCommand(command),
      ) ?? {
        readiness: judge(assessment),
        idle: [],
        entries: [],
      }
      const isUnrelated = drift.length > 0 && drift.every(({ status }) => status === 'not-checked')
      const isLong = entries.length > MOST_ENTRY_LINES
      const cautions = [
        ...(isUnrelated ? ['The two sides have no library in common, so no drift was checked.'] : []),
        ...(isLong ? ['For the entries that would waive these blockers, run with --print-waivers.'] : []),
        ...idle.map(({ message }) => message),
      ]
      const printout = {
        ...readiness,
        subject: `${second ?? first}${options.architecture ? ` on ${options.architecture}` : ''}`,
        baseline: older && first,
        cautions,
        partial: options.upload ? !options.complete : readiness.notChecked.some(({ what }) => what === 'absent'),
        // NEW is left out, since its name may hold a version that the next push changes.
        key: JSON.stringify([
          'diff',
          older?.path,
          options.newRelease,
          ...(options.architecture ? [options.architecture] : []),
        ]),
        waiverEntries: isLong ? [] : entries,
      }
      if (options.printWaivers) return printEntries(entries, readiness, options.failOn)
      await finishGate(printout, { ...readiness, idleWaivers: idle, drift, rebuilds }, options)
    })
}
