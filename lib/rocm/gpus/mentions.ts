import { byChipWord, byFullName, byPciId, byShortName, type Name } from './names'
import { SERIES, wordsOf } from './words'

/** All that one name in a text can stand for. */
export type Mention = Name[]

const LONGEST_NAME = 6

const PCI_SLOT = /^\W*([\da-f]{4}:)?[\da-f]{2}:[\da-f]{2}\.\d /i
const GPU_CLASS = /\b(vga|display|3d) |processing accelerators|\b(03[08][02]|1200):/i
/** A card's other functions carry the name of its chip, or of another that shares them. */
const OTHER_FUNCTION = /subsystem:|audio (device|controller)|(hdmi|dp) audio|stream port|root complex|bridge:/i
const OTHER_MAKER = /\b(nvidia|geforce|[gr]tx?|quadro|intel|xeon|i[3579]|epyc|threadripper|hd|firepro|mobility)\b/

const PCI_IDS = [
  /\b1002:(?:0x)?([\da-f]{4})\b/gi,
  /\bven_1002&dev_([\da-f]{4})/gi,
  /\[amd\/ati\]"? "?device ([\da-f]{4})\b/gi,
  /\b(?:chip|device)[ _]?id\b[\s:=\d(]*0x([\da-f]{4})\b/gi,
  /^\s*0x([\da-f]{4})\s*$/gi,
  // Four digits alone are a model number.
  /^\s*(?!\d{4})([\da-f]{4})\s*$/gi,
]

function idsIn(line: string): Mention[] {
  return PCI_IDS.flatMap((pattern) => [...line.matchAll(pattern)])
    .map(([, id = '']) => byPciId().get(id.toLowerCase()))
    .filter((mention) => mention !== undefined)
}

/** The longest name wins at each place, so that "RX 6750 GRE 10GB" is not also taken for "RX 6750 GRE". */
function namesIn(words: string[], takesShortNames: boolean): Mention[] {
  const mentions: Mention[] = []
  for (let start = 0; start < words.length; start++) {
    const mayBeShort = takesShortNames && !SERIES.has(words[start - 1] ?? '')
    for (let length = Math.min(LONGEST_NAME, words.length - start); length > 0; length--) {
      const key = words.slice(start, start + length).join(' ')
      const names = [...(byFullName().get(key) ?? []), ...((mayBeShort && byShortName().get(key)) || [])]
      if (names.length === 0) continue
      mentions.push(names)
      start += length - 1
      break
    }
  }
  return mentions
}

/** A code name of one word counts where it stands alone or with a grade, as in "Phoenix1" and "Lexa PRO". */
function chipsIn(line: string): Mention[] {
  return line.split(/[[\](),:"/]/).flatMap((part) => {
    const [chip = '', ...grade] = wordsOf(part)
    const names = byChipWord().get(chip)
    const isLonger = byFullName().has([chip, ...grade].join(' '))
    return names && !isLonger && grade.every((word) => /^([a-z]{1,3}|\d)$/.test(word)) ? [names] : []
  })
}

function mentionsInLine(line: string, isTyped: boolean): Mention[] {
  const isListed = PCI_SLOT.test(line)
  if (OTHER_FUNCTION.test(line) || (isListed && !GPU_CLASS.test(line))) return []
  const ids = idsIn(line)
  if (ids.length > 0) return ids
  const takesShortNames = isTyped && !isListed && !OTHER_MAKER.test(line.toLowerCase())
  const names = namesIn(wordsOf(line), takesShortNames)
  const processors = names.flat().map(({ processor }) => processor)
  const agrees = (chip: Mention): boolean => chip.some(({ processor }) => processors.includes(processor))
  return [...chipsIn(line).filter((chip) => names.length === 0 || agrees(chip)), ...names]
}

/** The lines of `lspci` in a longer paste. */
export function pciLinesIn(text: string): string {
  return text
    .split(/[\r\n]+/)
    .filter((line) => PCI_SLOT.test(line))
    .join('\n')
}

/** The names in a typed line or a pasted report. A report is full of numbers, so only full names count in it. */
export function mentionsIn(text: string): Mention[] {
  const lines = text.trim().split(/[\r\n]+/)
  return [...new Set(lines)].flatMap((line) => mentionsInLine(line, lines.length === 1))
}
