import { Option, type Command } from 'commander'
import { findRelease } from '@/lib/db/releases'
import type { Store } from '@/lib/db/store'
import { findToken } from '@/lib/db/tokens'
import { lookUpWaiver } from '@/lib/db/waivers'
import { InputError } from '@/lib/errors'
import { print, printJson, table } from '@/lib/output/terminal'
import type { Waiver } from '@/lib/resources'
import { NewWaiver } from '@/lib/resources/findings'
import { requireDistro, requireScope } from '@/lib/rights'
import { createWaivers, revokeWaivers, type ChosenFinding } from '@/lib/use-cases/waive'
import { Extent } from '@/lib/verdict/extent'
import { STAMP, stampInWords, stampOf } from '@/lib/verdict/stamp'
import { listWaivers } from '@/lib/views/waivers'
import { listed } from '@/lib/words'
import { forRelease, wholeNumber, type ReleaseOptions } from '../arguments'
import { withStore } from '../with-store'

interface AddOptions extends ReleaseOptions {
  token: string
  reason: string
  expires: string
  author?: string
  bug?: string
  withFollowers?: boolean
  baseline?: string
  candidate?: string
}

function withToken(command: Command): Command {
  return command.addOption(
    new Option('--token <token>', 'from `rocm-health token create`').env('ROCM_HEALTH_TOKEN').makeOptionMandatory(),
  )
}

async function holderOf({ db }: Store, secret: string, distro: string | undefined): Promise<string> {
  const token = await findToken(db, secret)
  requireScope(token, 'waivers')
  if (distro !== undefined) requireDistro(token, distro)
  return token.name
}

/** `ID`, or `ID=EXTENT`. An ID may hold `=` too. */
function chosenFinding(argument: string): ChosenFinding {
  const at = argument.lastIndexOf('=')
  const extent = argument.slice(at + 1)
  return at > 0 && STAMP.test(extent) ? { findingId: argument.slice(0, at), extent } : { findingId: argument }
}

function remarkOn({ fit, growth, caveat }: Waiver): string {
  const remark = fit === 'outgrown' ? `outgrown by ${listed(growth)}` : fit === 'unmatched' && 'no such finding now'
  return [remark, caveat].filter(Boolean).join('. ')
}

export function define(program: Command): void {
  const command = program.command('waiver').description('make, list and revoke waivers')
  withToken(forRelease(command.command('add <finding-id...>')))
    .description('waive findings as they stand now, all or none; ID=EXTENT is refused if the finding has changed')
    .requiredOption('--reason <text>', 'why the release can ship with it')
    .requiredOption('--expires <date>', 'when it blocks again, such as 2031-06-30')
    .option('--bug <url>', 'the http or https URL of the bug that tracks it')
    .option('--with-followers', 'also waive the findings that follow from these')
    .option('--author <name>', "by default the token's name")
    .option('--baseline <release>', 'the baseline against which the finding shows')
    .option('--candidate <id>', 'waive the finding as this candidate has it')
    .action((findings: string[], options: AddOptions) =>
      withStore(async (store) => {
        const createdBy = await holderOf(store, options.token, options.distro)
        if (!NewWaiver.shape.expiresAt.safeParse(options.expires).success)
          throw new InputError(`--expires: "${options.expires}" is no date of the form YYYY-MM-DD`)
        const { reason, author = createdBy } = options
        const terms = { reason, author, createdBy, bugUrl: options.bug, expiresAt: new Date(options.expires) }
        const waivers = await createWaivers(store, options, findings.map(chosenFinding), terms, options)
        for (const { id, findingId, expiresAt, extent } of waivers) {
          const size = stampInWords(stampOf(Extent.parse(extent)))
          print(`Waiver ${id} covers ${findingId} until ${expiresAt.toISOString()}. It is ${size}.`)
        }
      }),
    )
  forRelease(command.command('list'))
    .description("list a release's waivers, the expired and revoked ones too")
    .option('--json', 'print them as JSON')
    .action((options: ReleaseOptions & { json?: boolean }) =>
      withStore(async (store) => {
        const items = await listWaivers(store, await findRelease(store.db, options.distro, options.release))
        if (options.json) return printJson({ items })
        const rows = items.map((each) => [
          String(each.id),
          each.state,
          each.findingId,
          each.author,
          each.expiresAt.slice(0, 10),
          each.reason,
          each.bugUrl ?? '',
          remarkOn(each),
        ])
        print(table([['ID', 'STATE', 'FINDING', 'AUTHOR', 'EXPIRES', 'REASON', 'BUG', 'NOTE'], ...rows]))
      }),
    )
  withToken(command.command('revoke'))
    .description('revoke a waiver, and the others that would keep its finding waived; they stay in the list')
    .argument('<id>', "the waiver's number", wholeNumber(1))
    .option('--reason <text>', 'why')
    .action((id: number, options: { token: string; reason?: string }) =>
      withStore(async (store) => {
        const holder = await holderOf(store, options.token, (await lookUpWaiver(store.db, id))?.distro)
        const { ids } = await revokeWaivers(store, id, holder, options.reason ?? null)
        for (const each of ids) print(`Revoked waiver ${each}.`)
      }),
    )
}
