import type { Command } from 'commander'
import { NotFoundError } from '@/lib/errors'
import { withStore } from '../context'
import { print } from '../output'

export function policy(program: Command): void {
  const command = program.command('policy').description("set, show or clear a distro's policy")
  const forDistro = (name: string, description: string): Command =>
    command.command(name).description(description).requiredOption('--distro <name>', 'the distro')

  forDistro('set <file>', 'store a policy file, and update the verdicts').action(
    async (path: string, { distro }: { distro: string }) => {
      const file = await (await import('@/ingest/policy')).readPolicy(path)
      await withStore(async (store) => (await import('@/lib/db/decisions')).setPolicy(store, distro, file))
      print(`The policy of ${distro} is set.`)
    },
  )
  forDistro('show', 'print the stored policy').action(({ distro }: { distro: string }) =>
    withStore(async ({ db }) => {
      const text = (await db.distro.findUnique({ where: { name: distro } }))?.policyText
      if (typeof text !== 'string') throw new NotFoundError(`${distro} has no policy`)
      print(text.replaceAll('\r\n', '\n').trimEnd())
    }),
  )
  forDistro('clear', 'go back to having no policy').action(async ({ distro }: { distro: string }) => {
    await withStore(async (store) => (await import('@/lib/db/decisions')).setPolicy(store, distro, null))
    print(`${distro} has no policy now.`)
  })
}
