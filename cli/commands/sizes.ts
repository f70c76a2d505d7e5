import type { Command } from 'commander'
import { scanPaths } from '@/ingest/scan'
import { InputError } from '@/lib/errors'
import { sizeReport } from '@/lib/output/sizes'
import { endProgress, EXIT, log, print, printJson, progress } from '@/lib/output/terminal'
import { passedOverLines } from '@/lib/release/inputs'
import { sizesText } from '../sizes-text'

export function define(program: Command): void {
  program
    .command('sizes <paths...>')
    .description('show what each GPU target costs, and what dropping or folding it would save; needs no database')
    .option('--libraries', 'list every library with each of its targets')
    .option('--json', 'print the figures as JSON, in bytes')
    .action(async (paths: string[], { json, libraries = false }: { json?: boolean; libraries?: boolean }) => {
      const inputs = await scanPaths(paths, { progress }).finally(endProgress)
      const report = sizeReport(inputs)
      if (report.packages.length === 0)
        throw new InputError(report.leftOut[0] ?? 'There is no package, library or folder of binaries to measure')
      if (json) await printJson(report)
      else print(sizesText(report, libraries))
      for (const line of passedOverLines(inputs.passedOver)) log(line)
      if (report.leftOut.length > 0) process.exitCode = EXIT.unknown
    })
}
