import type { Command } from 'commander'
import { scanPaths } from '@/ingest/scan'
import { typeReader } from '@/ingest/types'
import { scanJson } from '@/lib/output/scan'
import { endProgress, EXIT, log, print, printJson, progress } from '@/lib/output/terminal'
import { passedOverLines } from '@/lib/release/inputs'
import { stackOfBuilds } from '@/lib/release/stack'
import { installed, installedText } from '../installed-text'
import { scanText } from '../scan-text'

interface Options {
  json?: boolean
  kernels?: boolean
  types?: boolean
  files?: boolean
  complete?: boolean
  export?: string
}

export function define(program: Command): void {
  program
    .command('scan <paths...>')
    .description('show what packages, libraries, reports or folders hold; needs no database')
    .option('--json', 'print every fact as JSON')
    .option('--kernels', 'with --json, list each kernel too')
    .option('--types', 'parse the headers, and with --json list what they declare')
    .option(
      '--files',
      'list the files, and what each needed library resolves to among the inputs; in JSON, as `installed`',
    )
    .option('--complete', 'with --files, take the inputs for a whole release, so that what they lack is missing')
    .option(
      '--export <file>',
      'write the facts to a small file that can be ingested or uploaded in place of the packages',
    )
    .action(async (paths: string[], options: Options) => {
      const contents = await scanPaths(paths, { progress })
      if (options.export || options.types)
        contents.builds = await typeReader({ everyPackage: true, progress })(stackOfBuilds(contents.builds))
      endProgress()
      if (options.export) await (await import('@/ingest/transfer/write')).writeScan(options.export, contents)
      const packages = options.files ? installed(contents, options.complete ?? false) : undefined
      if (options.json)
        await printJson({ ...scanJson(contents, options.kernels ?? false), ...(packages && { installed: packages }) })
      else print([...scanText(contents), ...installedText(packages ?? [])])
      for (const line of passedOverLines(contents.passedOver)) log(line)
      for (const { file, cause } of contents.unreadable) log(`Could not read ${file}: ${cause}`)
      if (contents.unreadable.length > 0) process.exitCode = EXIT.unknown
    })
}
