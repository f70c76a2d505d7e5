import type { Reading } from '../payload'

/** What is kept of a file. It is plain data but for the sets in `reading`. */
export interface ImageFile {
  size: number
  /** Its share of its layer's bytes, as an estimate. */
  packedSize: number
  mode: number
  isRoots: boolean
  /** The content of a header, a script or a record, deflated and in base64. */
  packed?: string
  /** For a program, and for whatever may have to do with ROCm. */
  reading?: Reading
  library?: LibraryOutline
  /** Why a binary cannot be read. */
  damage?: string
  /** A program with this among its strings may set it for what it starts. */
  namesLibraryPath?: boolean
}

/** All that is read of the base system's libraries, whose symbols would take most of the time and memory. */
interface LibraryOutline {
  name: string
  architecture: string
  needed: string[]
  runpath: string[]
  isRunpathInherited: boolean
  symbolVersions: string[]
}
