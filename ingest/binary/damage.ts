import { InputError } from '@/lib/errors'
import { LimitError } from '../limits'

/** Collects what is wrong with the GPU code of one file, while the rest of it is read. */
export class Damage {
  private first: string | null = null
  private count = 0

  /** Null if `read` met damage. A limit that was passed and a fault of the machine are thrown on. */
  async tolerate<T>(where: string | null, read: () => T | Promise<T>): Promise<T | null> {
    try {
      return await read()
    } catch (error) {
      if (!(error instanceof InputError) || error instanceof LimitError) throw error
      this.first ??= where === null ? error.message : `${where}: ${error.message}`
      this.count++
      return null
    }
  }

  get cause(): string | null {
    return this.count > 1 ? `${this.first} (and ${this.count - 1} more)` : this.first
  }
}
