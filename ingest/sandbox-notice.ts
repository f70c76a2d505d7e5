import { listed } from '@/lib/words'
import { findAbidw, sandboxed } from './dwarf/abidw'
import { findProgram } from './headers/castxml'
import { findToolchain } from './headers/toolchain'

/** What to tell an operator whose tools read packages without a sandbox. Null where they have one, or are absent. */
export async function sandboxNotice(): Promise<string | null> {
  const toolchain = await findToolchain('all')
  const abidw = findAbidw()
  const exposed = [
    ...(typeof toolchain !== 'string' && !toolchain.sandbox ? ['headers'] : []),
    ...(abidw !== null && !(await sandboxed(abidw, [])) ? ['DWARF'] : []),
  ]
  if (exposed.length === 0) return null
  const cause = findProgram('bwrap')
    ? 'bubblewrap cannot start one here. Let this user or container make user namespaces.'
    : 'bubblewrap was not found. Install it with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.'
  return `Reading ${listed(exposed)} without a sandbox: ${cause}`
}
