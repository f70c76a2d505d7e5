import { InvalidArgumentError, type Command } from 'commander'
import { distinct } from '@/lib/collections'
import { createToken, listTokens, revokeToken, tokenState } from '@/lib/db/tokens'
import { write } from '@/lib/db/write'
import { log, print, printDocument, table } from '@/lib/output/terminal'
import { NewWaiver } from '@/lib/resources/findings'
import { SCOPES, type Scope } from '@/lib/rights'
import { withStore } from '../with-store'

function scopeList(text: string, earlier: Scope[] = []): Scope[] {
  const scopes = text.split(',').map((given) => {
    const scope = SCOPES.find((each) => each === given.trim())
    if (!scope) throw new InvalidArgumentError(`The scopes are ${SCOPES.join(', ')}.`)
    return scope
  })
  return distinct([...earlier, ...scopes])
}

function expiry(text: string): Date {
  if (/^\d{1,5}d$/.test(text)) return new Date(Date.now() + parseInt(text) * 86_400_000)
  if (NewWaiver.shape.expiresAt.safeParse(text).success) return new Date(text)
  throw new InvalidArgumentError('Give a date such as 2031-06-30, or a number of days such as 90d.')
}

export function define(program: Command): void {
  const command = program.command('token').description("make and revoke the API's tokens")
  command
    .command('create <name>')
    .description('make a token and print it, once')
    .option('--scope <scopes>', `any of ${SCOPES.join(',')} (default: admin, which includes all)`, scopeList)
    .option('--distro <name>', 'the only distro that it serves')
    .option('--expires <date>', 'a date, or a number of days such as 90d (default: never)', expiry)
    .action((name: string, { scope, distro, expires }: { scope?: Scope[]; distro?: string; expires?: Date }) =>
      withStore(async ({ db }) => {
        await write(db, async (transaction) => {
          if (await printDocument(await createToken(transaction, name, { scopes: scope, distro, expiresAt: expires })))
            throw new Error('The token could not be printed, so none was made.')
        })
        log('Keep this token: only its hash is stored.')
      }),
    )
  command
    .command('list')
    .description('list the tokens')
    .action(() =>
      withStore(async ({ db }) => {
        const tokens = await listTokens(db)
        const rows = tokens.map((token) => [
          token.name,
          token.createdAt.toISOString(),
          token.revokedAt?.toISOString() ?? '',
          tokenState(token),
          token.scopes.join(),
          token.distro ?? '(all)',
          token.expiresAt?.toISOString() ?? 'never',
        ])
        print(table([['NAME', 'CREATED', 'REVOKED', 'STATE', 'SCOPES', 'DISTRO', 'EXPIRES'], ...rows]))
      }),
    )
  command
    .command('revoke <name>')
    .description('revoke a token')
    .action((name: string) =>
      withStore(async ({ db }) => {
        await write(db, (transaction) => revokeToken(transaction, name))
        print(`Revoked ${name}.`)
      }),
    )
}
