import { Option, type Command } from 'commander'
import { scanPaths } from '@/ingest/scan'
import { compatMarkdown } from '@/lib/output/compat'
import { endProgress, EXIT, log, print, printDocument, printJson, progress } from '@/lib/output/terminal'
import { passedOverLines, type Inputs } from '@/lib/release/inputs'
import type { Compat } from '@/lib/resources'
import { compatText } from '../compat-text'
import { unmetPromises } from '../promises'

interface Options {
  distro?: string
  server?: string
  require?: string[] | true
  json?: boolean
  markdown?: boolean
}

/** The database's libraries are loaded only here, so that a job with `--server` never needs them. */
async function compatLocally(distro: string | undefined, scan: () => Promise<Inputs>): Promise<Compat> {
  const [{ withStore }, { compatIn, releasesToRunOn }] = await Promise.all([
    import('../with-store'),
    import('@/lib/views/compat'),
  ])
  return withStore(async ({ db }) => compatIn(await releasesToRunOn(db, distro), await scan()))
}

async function run(paths: string[], { distro, server, require: required, json, markdown }: Options): Promise<void> {
  async function scan(): Promise<Inputs> {
    const inputs = await scanPaths(paths, { progress })
    for (const line of passedOverLines(inputs.passedOver)) log(line)
    return inputs
  }
  const asking =
    server === undefined
      ? compatLocally(distro, scan)
      : (await import('../remote')).compatOnServer(server, distro, scan)
  const compat = await asking.finally(endProgress)
  const unmet = required ? unmetPromises(compat, required === true ? [] : required) : []
  if (json) await printJson(compat)
  else if (markdown) await printDocument(compatMarkdown(compat))
  else print(compatText(compat))
  for (const { message } of unmet) log(`rocm-health: ${message}`)
  if (unmet.some(({ answer }) => answer !== 'unknown')) process.exitCode = EXIT.blocked
  else if (unmet.length > 0 || compat.notChecked.length > 0) process.exitCode = EXIT.unknown
}

export function define(program: Command): void {
  program
    .command('compat <paths...>')
    .description('say on which stored releases and GPUs a library, program, package, wheel, zip or image runs')
    .option('--distro <name>', "only this distro's releases")
    .option(
      '--require [promises...]',
      "fail unless the answer is yes for these: RELEASE, DISTRO/RELEASE, GPU or RELEASE:GPU; by default every release, with its policy's targets",
    )
    .option(
      '--server <url>',
      'send the facts to this server, with the token in ROCM_HEALTH_TOKEN, and get a link; needs no database',
    )
    .option('--json', 'print the answers as JSON')
    .addOption(new Option('--markdown', 'print the table for a README').conflicts('json'))
    .action(run)
}
