// alpm-install-scriptlet(5). An upgrade runs nothing of the old package.
import type { ScriptOrder, Step } from '../ecosystem'

function calling(entry: string, ...args: string[]): Step {
  return { of: 'new', hook: '.INSTALL', entry, args, mayFail: true }
}

export const scripts: ScriptOrder = {
  install: (version) => [calling('pre_install', version), 'unpack', calling('post_install', version)],
  upgrade: (old, next) => [
    calling('pre_upgrade', next, old),
    'remove-old',
    'unpack',
    calling('post_upgrade', next, old),
  ],
  guard: 'Make it again in `post_upgrade`',
}
