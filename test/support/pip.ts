// The real pip, on small wheels in a scratch folder.
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { zip } from '../fixtures/archives'
import type { scratchSpace } from '../fixtures/files'
import { wheelRecord } from '../fixtures/packages'

export const hasPip = existsSync('/usr/lib/python3/dist-packages/pip')

export function python(script: string, input: unknown) {
  return JSON.parse(execFileSync('/usr/bin/python3', ['-c', script], { input: JSON.stringify(input) }).toString())
}

/** Python that defines `pip(*args)`, which tells whether it succeeded. A fork spares starting pip anew. */
export const PIP = `
import json, os, sys
from pip._internal.cli.main import main
import pip._internal.commands.install
def pip(*args):
    if os.fork() == 0:
        for stream in (1, 2): os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        os._exit(main(['install', '--isolated', '--no-index', '--no-deps', '--no-compile', '--no-cache-dir', '--disable-pip-version-check', *args]))
    return os.wait()[1] == 0
`

/** A wheel of version 1. */
export function pureWheel(
  scratch: ReturnType<typeof scratchSpace>,
  name: string,
  files: Record<string, string>,
  requires: string[] = [],
): string {
  const info = `${name}-1.dist-info`
  const fields = [
    'Metadata-Version: 2.1',
    `Name: ${name}`,
    'Version: 1',
    ...requires.map((each) => `Requires-Dist: ${each}`),
  ]
  const held = {
    ...files,
    [`${info}/METADATA`]: `${fields.join('\n')}\n`,
    [`${info}/WHEEL`]: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  }
  return scratch.file(`${name}-1-py3-none-any.whl`, zip({ ...held, [`${info}/RECORD`]: wheelRecord(held) }))
}
