import { ZstdSession } from '../archives/zstd-session'
import { Budget } from '../limits'
import { Spool } from './spool'

/** What the files of one package share while they are read. */
export class Workspace {
  readonly budget = new Budget()
  /** Holds the archive entry that is being read. */
  readonly entrySpool: Spool
  /** Holds GPU code that was compressed inside that entry. */
  readonly codeSpool: Spool
  readonly zstd = new ZstdSession()
  private readonly names = new Map<string, string>()

  constructor(
    keepsMachineCode: boolean,
    /** Reads what decides whether a file loads and on which GPUs, and leaves out kernels and DWARF. */
    readonly isOutline: boolean = false,
  ) {
    this.entrySpool = new Spool(keepsMachineCode)
    this.codeSpool = new Spool(keepsMachineCode)
  }

  /** One copy of each text: every target repeats the same kernel names, which can be kilobytes long. */
  intern(text: string): string {
    const known = this.names.get(text)
    if (known !== undefined) return known
    this.budget.spend('nameBytes', text.length)
    this.names.set(text, text)
    return text
  }
}

/** Only the comparison of rebuilds reads machine code. */
export async function withWorkspace<T>(
  use: (workspace: Workspace) => Promise<T>,
  { keepsMachineCode = false, isOutline = false } = {},
): Promise<T> {
  const workspace = new Workspace(keepsMachineCode, isOutline)
  try {
    return await use(workspace)
  } finally {
    workspace.entrySpool.close()
    workspace.codeSpool.close()
    await workspace.zstd.close()
  }
}
