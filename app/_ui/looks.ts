import type { CoverageState, Finding, Release } from '@/lib/resources'
import type { Look } from './badge'

export const VERDICT_LOOKS = {
  ready: { label: 'Ready', tone: 'good', icon: 'check' },
  blocked: { label: 'Blocked', tone: 'bad', icon: 'cross' },
  unknown: { label: 'Unknown', tone: 'warn', icon: 'question' },
} satisfies Record<Release['verdict'], Look>

export const EVIDENCE_LOOKS: Record<Finding['evidence'], Look> = {
  measured: { label: 'measured', tone: 'plain', title: 'Read from the binary' },
  reported: { label: 'reported', tone: 'plain', title: "Taken from a distro's ABI report or a diff" },
}

export const COVERAGE_LOOKS: Record<CoverageState, Look & { glyph: string }> = {
  native: { glyph: '●', label: 'Native', tone: 'good', title: 'Ships code built for this processor.' },
  generic: { glyph: 'G', label: 'Generic', tone: 'good', title: 'Ships code for a generic target that includes it.' },
  spirv: { glyph: 'S', label: 'SPIR-V', tone: 'accent', title: 'Ships SPIR-V, which is compiled when it loads.' },
  'run-time': {
    glyph: 'R',
    label: 'Run time',
    tone: 'accent',
    title: 'Needs no shipped code: it compiles its kernels at run time.',
  },
  fallback: { glyph: 'F', label: 'Fallback', tone: 'accent', title: "The runtime runs a near relative's code." },
  unsupported: { glyph: 'U', label: 'Not run', tone: 'bad', title: 'Its runtime does not run it on this processor.' },
  'cannot-load': { glyph: '!', label: 'Cannot load', tone: 'bad', title: 'It does not load, on any processor.' },
  alias: { glyph: '≈', label: 'Alias', tone: 'accent', title: "By the policy, another processor's code is run." },
  partial: { glyph: '◐', label: 'Partial', tone: 'warn', title: 'Ships only part of its code for this processor.' },
  missing: { glyph: '×', label: 'Missing', tone: 'bad', title: 'Ships no code for this processor.' },
  excluded: { glyph: '⊘', label: 'Excluded', tone: 'plain', title: 'The policy leaves this processor out.' },
  unknown: { glyph: '?', label: 'Unknown', tone: 'plain', title: 'The evidence does not show it.' },
  'host-only': { glyph: '–', label: 'Host only', tone: 'plain', title: 'Has no GPU code.' },
}

export const TARGET_CHANGE_LOOKS = {
  gained: { label: 'gained', tone: 'good', icon: 'up' },
  lost: { label: 'lost', tone: 'bad', icon: 'down' },
  narrowed: { label: 'narrowed', tone: 'warn', icon: 'down' },
} satisfies Record<string, Look>
