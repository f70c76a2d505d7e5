import { Budget } from '../limits'
import { Spool } from './spool'

/** What the files of one package share while they are read. */
export class Workspace {
  readonly budget = new Budget()
  /** Holds the archive entry that is being read. */
  readonly entrySpool = new Spool()
  /** Holds GPU code that was compressed inside that entry. */
  readonly codeSpool = new Spool()
  private readonly names = new Map<string, string>()

  /** One copy of each text: every target repeats the same kernel names, which can be kilobytes long. */
  intern(text: string): string {
    const known = this.names.get(text)
    if (known !== undefined) return known
    this.budget.spend('nameBytes', text.length)
    this.names.set(text, text)
    return text
  }
}

export async function withWorkspace<T>(use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const workspace = new Workspace()
  try {
    return await use(workspace)
  } finally {
    workspace.entrySpool.close()
    workspace.codeSpool.close()
  }
}
