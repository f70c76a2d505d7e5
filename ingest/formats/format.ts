import type { Inputs } from '@/lib/release/inputs'
import type { Build } from '@/lib/facts'

/** A file or folder to be read. */
export interface Input {
  /** Where it is on disk. */
  path: string
  /** Its base name, which for a download or an upload is not that of `path`. */
  name: string
  /** A hash of the name and the content, which becomes `Build.id` where the input is one build. */
  hash(): Promise<string>
}

export interface InputFile extends Input {
  /** The first 64 KiB. */
  head: Buffer
  /** The user named this file itself, and not a folder that holds it. */
  named: boolean
}

export interface InputFolder extends Input {
  /** The names of the files directly inside. */
  files: string[]
}

export interface ScanContext {
  /** The build of this name that a review patch applies to, or null if there is none. */
  baseBuild(name: string): Promise<Build | null>
  /** Says how far long work has come, in a few words. */
  progress(message: string): void
}

/** Bad input is thrown as an `InputError` with the cause, and the line if it is text. The caller adds the file's name. */
export interface Format<I extends Input> {
  name: string
  recognises(input: I): boolean | Promise<boolean>
  /** For a folder met below the one that the user named, as in a distro's whole tree: false passes it over. */
  belongsToRocm?(input: I): boolean | Promise<boolean>
  /** For a folder: whether a file in it is part of what `read` reads. The others are inputs of their own. */
  holds?(fileName: string): boolean
  /** It holds a whole system. `holds` then also takes folders, and no stored build can stand for the input. */
  isImage?: boolean
  read(input: I, context: ScanContext): Promise<Partial<Inputs>>
}
