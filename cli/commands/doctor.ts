import { homedir } from 'node:os'
import { text } from 'node:stream/consumers'
import type { Command } from 'commander'
import { diagnose } from '@/doctor'
import { doctorText, withoutHome, type Diagnosis } from '@/lib/output/doctor'
import { packageVersion } from '@/lib/paths'
import { endProgress, EXIT, print, printJson, progress, table } from '@/lib/output/terminal'

interface Options {
  gpu?: string[]
  app?: string
  json?: boolean
}

const EXIT_CODES: Record<Diagnosis['status'], number> = {
  ok: EXIT.ready,
  problems: EXIT.blocked,
  'no-rocm': EXIT.unknown,
}

export function define(program: Command): void {
  program
    .command('doctor [roots...]')
    .description('say whether the ROCm of this machine, of some folders or of an image loads and has code for the GPU')
    .option(
      '--gpu <name>',
      "a GPU's name or target, or - to read rocminfo's or lspci's output (default: the kernel's GPUs)",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .option('--app <file>', 'check a program, library or plug-in, and only what it loads')
    .option('--json', 'print the answer as JSON')
    .action(async (roots: string[], { gpu = [], app, json }: Options) => {
      const gpus = await Promise.all(gpu.map((name) => (name === '-' ? text(process.stdin) : name)))
      const diagnosis = await diagnose({ roots, gpus, app, env: process.env, progress }).finally(endProgress)
      process.exitCode = EXIT_CODES[diagnosis.status]
      if (json) await printJson(diagnosis)
      else print(doctorText(diagnosis, packageVersion(), table).map((line) => withoutHome(line, homedir())))
    })
}
