// conda upgrades a package by unlinking the old one, and then linking the new.
import type { ScriptOrder, Step } from '../ecosystem'

const LINK: Step[] = [{ of: 'new', hook: 'pre-link', args: [] }, 'unpack', { of: 'new', hook: 'post-link', args: [] }]

export const scripts: ScriptOrder = {
  install: () => LINK,
  upgrade: () => [{ of: 'old', hook: 'pre-unlink', args: [], mayFail: true }, 'remove-old', ...LINK],
  guard: 'Make it again in the post-link script',
}
