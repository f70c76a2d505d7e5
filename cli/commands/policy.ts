import type { Command } from 'commander'
import { readPolicy } from '@/ingest/policy'
import { lookUpDistro } from '@/lib/db/distros'
import { NotFoundError } from '@/lib/errors'
import { log, print, printDocument } from '@/lib/output/terminal'
import { setPolicy } from '@/lib/use-cases/decisions'
import { withStore } from '../with-store'

export function define(program: Command): void {
  const command = program.command('policy').description("set, show or clear a distro's policy")
  const forDistro = (name: string, description: string): Command =>
    command.command(name).description(description).requiredOption('--distro <name>', 'the distro')

  forDistro('set <file>', 'store a policy file, and update the verdicts').action(
    async (path: string, { distro }: { distro: string }) => {
      const file = await readPolicy(path)
      for (const caution of file.cautions) log(caution)
      await withStore((store) => setPolicy(store, distro, file))
      print(`The policy of ${distro} is set.`)
    },
  )
  forDistro('show', 'print the stored policy').action(({ distro }: { distro: string }) =>
    withStore(async ({ db }) => {
      const text = (await lookUpDistro(db, distro))?.policyText
      if (typeof text !== 'string') throw new NotFoundError(`${distro} has no policy`)
      await printDocument(text.replaceAll('\r\n', '\n').trimEnd())
    }),
  )
  forDistro('clear', 'go back to having no policy').action(async ({ distro }: { distro: string }) => {
    await withStore((store) => setPolicy(store, distro, null))
    print(`${distro} has no policy now.`)
  })
}
