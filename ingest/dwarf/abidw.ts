import { dirname, join } from 'node:path'
import { InputError } from '@/lib/errors'
import { findProgram } from '../headers/castxml'
import { bubblewrap, runLimited } from '../headers/confined'

export const NO_ABIDW =
  'abidw was not found. Install it with `sudo apt install abigail-tools` or `sudo dnf install libabigail`, or name it in ROCM_HEALTH_ABIDW.'

const PROBE_SECONDS = 60

export function findAbidw(): string | null {
  return findProgram(process.env.ROCM_HEALTH_ABIDW || 'abidw')
}

/** Gives a file's ABIXML, or throws an `InputError`. */
export type Abidw = (file: string, seconds: number) => Promise<string>

/** The command that runs abidw in a sandbox which sees `folders`, or null where bubblewrap does not work. */
export async function sandboxed(program: string, folders: string[]): Promise<string[] | null> {
  const libraries = join(dirname(dirname(program)), 'lib')
  const confined = [...bubblewrap([program, libraries, ...folders]), '--setenv', 'LD_LIBRARY_PATH', libraries, program]
  return (await runLimited([...confined, '--version'], PROBE_SECONDS)).ok ? confined : null
}

/** Runs abidw on files in `folder`, which is also where it looks for dwz files. Null where it is absent. */
export async function abidwIn(folder: string): Promise<Abidw | null> {
  const program = findAbidw()
  if (program === null) return null
  const command = (await sandboxed(program, [folder])) ?? [program]
  return async (file, seconds) => {
    const options = ['--exported-interfaces-only', '--no-linux-kernel-mode', '--debug-info-dir', folder]
    const { ok, output, stopped } = await runLimited([...command, ...options, file], seconds)
    // Its messages name temporary files, and can quote the binary.
    if (!ok) throw new InputError(`abidw ${stopped ?? 'could not read it'}.`)
    return output
  }
}
