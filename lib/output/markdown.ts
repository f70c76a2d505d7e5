import { hitWithFollowers } from '../verdict/hit'
import type { JudgedFinding } from '../verdict/verdict'
import { counted, figure, listed } from '../words'
import { fenced, markdown, markdownLink } from './escape'
import { chosenFrom, outlineOf, type Changes } from './outline'
import {
  adviceFor,
  evidenceOf,
  HOW_TO_WAIVE,
  NOTHING_SKIPPED,
  notCheckedInWords,
  statusInWords,
  type Printout,
} from './printout'

/** What a report may leave out, with what it keeps longest first. */
const KINDS = {
  new: ['new finding'],
  fixed: ['fixed finding'],
  newEvidence: ["new finding's evidence", "new findings' evidence"],
  waiverEntries: ['list of waivers to paste'],
  notChecked: ['note on what was not checked', 'notes on what was not checked'],
  carried: ['finding that was carried over', 'findings that were carried over'],
  waived: ['waived finding'],
  otherEvidence: ["other finding's evidence", "other findings' evidence"],
} satisfies Record<string, [singular: string, plural?: string]>
type Kind = keyof typeof KINDS

interface Block {
  kind: Kind
  text: string
  /** The finding that a block of evidence belongs to. */
  under?: Block
}

/** In bytes. It leaves most reports short enough to paste as a comment, whatever the limit. */
const EVIDENCE_BUDGET = 30_000
/** In bytes, for the headings, the folds and the note on what was cut. */
const FRAME = 1_000
const LONGEST_TEXT = 2_000

/** No one text may take the room of the whole report. */
function clipped(text: string): string {
  return text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)} … (cut)` : text
}

function prose(text: string): string {
  return markdown(clipped(text))
}

/** A remedy marks code with backticks, and also names files, which could hold anything. */
function proseWithCode(text: string): string {
  const parts = clipped(text).split(/(?<= )(`[\w $<>(),:=.…#!/-]+`)(?!`)/)
  return parts.map((part, at) => (at % 2 === 1 ? part : markdown(part))).join('')
}

function folded(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`
}

function fitting(blocks: Block[], room: number): Set<Block> {
  const kept = new Set<Block>()
  const left = { all: room, evidence: EVIDENCE_BUDGET }
  for (const block of Object.keys(KINDS).flatMap((kind) => blocks.filter((each) => each.kind === kind))) {
    const size = Buffer.byteLength(`${block.text}\n\n`)
    if (size > left.all || (block.under && (size > left.evidence || !kept.has(block.under)))) continue
    left.all -= size
    if (block.under) left.evidence -= size
    kept.add(block)
  }
  return kept
}

function cutNote(cut: Block[]): string[] {
  const parts = Object.entries(KINDS).flatMap(([kind, [singular, plural]]) => {
    const { length } = cut.filter((block) => block.kind === kind)
    return length > 0 ? counted(length, singular, plural) : []
  })
  return parts.length > 0 ? [`**Left out for length:** ${listed(parts, parts.length)}. The text report has all.`] : []
}

function hitInWords(finding: JudgedFinding, all: JudgedFinding[]): string {
  const { applications, packages } = hitWithFollowers(finding, all)
  const names = [...applications, ...packages].filter((name) => name !== finding.package)
  return finding.severity !== 'info' && names.length > 0 ? ` Hits ${prose(listed(names, 6))}.` : ''
}

function blocksOf(finding: JudgedFinding, kind: Kind, evidence: string[], printout: Printout): Block[] {
  const { severity, check, waiver, message } = finding
  const advice = printout.isBrief && (severity !== 'blocker' || finding.causes.length > 0) ? null : adviceFor(finding)
  const status = waiver ? `${severity}, ${statusInWords(finding)}` : severity
  const bug = waiver?.bugUrl ? ` ${markdownLink('Bug', waiver.bugUrl)}` : ''
  const remedy = advice ? `\n\n> ${proseWithCode(advice.remedy)} ${markdownLink('Reference', advice.reference)}` : ''
  const entry: Block = {
    kind,
    text: `**${check}** (${prose(status)}): ${prose(message)}${hitInWords(finding, printout.findings)}${bug}${remedy}`,
  }
  if (evidence.length === 0) return [entry]
  const text = folded('Evidence', fenced(evidence))
  return [entry, { kind: kind === 'new' ? 'newEvidence' : 'otherEvidence', text, under: entry }]
}

/** The report takes at most `limit` bytes, and says what it left out. */
export async function markdownPrintout(printout: Printout, limit: number = Infinity): Promise<string> {
  const { link, isBrief, waiverEntries = [] } = printout
  const whole = outlineOf(printout)
  const { changes, note } = chosenFrom(whole, printout)
  const outline = { ...whole, ...changes }
  const evidence = await evidenceOf(isBrief ? [] : printout.findings)
  const head = [
    `## ${outline.answer}: ${prose(outline.headline)}`,
    prose(outline.remarks.join(' ')),
    ...note.map(prose),
    ...(link ? [markdownLink('Open the evidence', link)] : []),
  ].join('\n\n')
  const findings = (kind: 'new' | 'carried' | 'waived'): Block[] =>
    outline[kind].flatMap((finding) => blocksOf(finding, kind, evidence.get(finding) ?? [], printout))
  const parts = {
    new: findings('new'),
    fixed: outline.fixed.map(({ check, severity, message }): Block => ({
      kind: 'fixed',
      text: `**${check}** (${severity}), before: ${prose(message)}`,
    })),
    carried: findings('carried'),
    waived: findings('waived'),
    notChecked: printout.notChecked.map((each): Block => ({
      kind: 'notChecked',
      text: `- ${prose(notCheckedInWords(each))}`,
    })),
    toPaste: [waiverEntries]
      .filter(({ length }) => length > 0)
      .map((lines): Block => ({ kind: 'waiverEntries', text: folded(HOW_TO_WAIVE, fenced(lines, 'yaml')) })),
  }
  const blocks = Object.values(parts).flat()
  const kept = fitting(blocks, limit - FRAME - Buffer.byteLength(head))
  const shown = (part: Block[]): string[] => part.filter((block) => kept.has(block)).map(({ text }) => text)
  const section = (kind: keyof Changes): string[] => {
    const title = `${outline.titles[kind]} (${figure(outline[kind].length)})`
    const texts = shown(parts[kind])
    if (texts.length === 0) return []
    const isAside = outline.gate.failOn === 'new' && (kind === 'carried' || kind === 'waived')
    return isAside ? [folded(title, texts.join('\n\n'))] : [`### ${title}`, ...texts]
  }
  const notChecked = isBrief ? [] : shown(parts.notChecked)
  return [
    head,
    ...(['new', 'fixed', 'carried', 'waived'] as const).flatMap(section),
    ...(notChecked.length > 0 ? [folded('Not checked', notChecked.join('\n'))] : []),
    ...(parts.notChecked.length === 0 ? [NOTHING_SKIPPED] : []),
    ...shown(parts.toPaste),
    ...cutNote(blocks.filter((block) => !kept.has(block) && (!block.under || kept.has(block.under)))),
  ].join('\n\n')
}
