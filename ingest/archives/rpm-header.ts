import { InputError } from '@/lib/errors'
import { BIG_ENDIAN, Fields, stringAt } from '../bytes/fields'
import { alignUp, hasMagic, type Reader } from '../bytes/reader'
import { checkLimit } from '../limits'

// The layout and the numbers are in RPM's manual, "Package format" and "Tags".
export const RPM_MAGIC = '\xed\xab\xee\xdb'
const LEAD_BYTES = 96
const INDEX_ENTRY_BYTES = 16
const INT16 = 3
const INT64 = 5
const TAGS = {
  name: 1000,
  version: 1001,
  release: 1002,
  epoch: 1003,
  summary: 1004,
  license: 1014,
  url: 1020,
  arch: 1022,
  preIn: 1023,
  postIn: 1024,
  preUn: 1025,
  postUn: 1026,
  fileModes: 1030,
  fileDigests: 1035,
  fileFlags: 1037,
  fileUsers: 1039,
  fileGroups: 1040,
  sourceRpm: 1044,
  provideName: 1047,
  requireFlags: 1048,
  requireName: 1049,
  requireVersion: 1050,
  conflictFlags: 1053,
  conflictName: 1054,
  conflictVersion: 1055,
  triggerScripts: 1065,
  preInProgram: 1085,
  postInProgram: 1086,
  preUnProgram: 1087,
  postUnProgram: 1088,
  obsoleteName: 1090,
  triggerProgram: 1092,
  fileInodes: 1096,
  provideFlags: 1112,
  provideVersion: 1113,
  obsoleteFlags: 1114,
  obsoleteVersion: 1115,
  prefixes: 1098,
  dirIndexes: 1116,
  baseNames: 1117,
  dirNames: 1118,
  preTrans: 1151,
  postTrans: 1152,
  preTransProgram: 1153,
  postTransProgram: 1154,
  longFileSizes: 5008,
  recommendName: 5046,
}

type Tag = keyof typeof TAGS

export class RpmHeader {
  /** Where the header ends in the file. */
  readonly end: number
  private readonly index = new Map<number, { type: number; offset: number; count: number }>()
  private readonly store: Buffer

  constructor(file: Reader, start: number, what: string) {
    const intro = file.read(start, 16, what)
    if (!hasMagic(intro, '\x8e\xad\xe8\x01')) throw new InputError(`corrupt: ${what} lacks its magic number`)
    const sizes = new Fields(intro, what, BIG_ENDIAN).seek(8)
    const indexBytes = INDEX_ENTRY_BYTES * sizes.u32('tag count')
    const storeBytes = sizes.u32('size')
    checkLimit('manifestBytes', indexBytes)
    const fields = new Fields(file.read(start + 16, indexBytes, what), what, BIG_ENDIAN)
    while (!fields.done) {
      this.index.set(fields.u32('tag'), {
        type: fields.u32('type'),
        offset: fields.u32('offset'),
        count: fields.u32('count'),
      })
    }
    this.store = file.read(start + 16 + indexBytes, storeBytes, what)
    this.end = start + 16 + indexBytes + storeBytes
  }

  strings(tag: Tag): string[] {
    const { offset, count } = this.locate(tag)
    let position = offset
    return Array.from({ length: count }, () => {
      const text = stringAt(this.store, position, `the RPM tag ${tag}`)
      position = this.store.indexOf(0, position) + 1
      return text
    })
  }

  numbers(tag: Tag): number[] {
    const { type, offset, count } = this.locate(tag)
    const fields = new Fields(this.store, 'the RPM header', BIG_ENDIAN).seek(offset)
    const width = type === INT16 ? 'u16' : type === INT64 ? 'u64' : 'u32'
    return Array.from({ length: count }, () => fields[width](tag))
  }

  private locate(tag: Tag): { type: number; offset: number; count: number } {
    const entry = this.index.get(TAGS[tag]) ?? { type: 0, offset: 0, count: 0 }
    checkLimit('entries', entry.count)
    return entry
  }
}

/** The main header, which follows the lead and the signature. */
export function readRpmHeader(file: Reader): RpmHeader {
  if (!hasMagic(file.peek(0, 4), RPM_MAGIC)) throw new InputError('not an RPM package')
  const signature = new RpmHeader(file, LEAD_BYTES, 'the RPM signature')
  return new RpmHeader(file, alignUp(signature.end, 8), 'the RPM header')
}
