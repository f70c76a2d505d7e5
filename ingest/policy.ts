import { readFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import type { DistroPolicy } from '@/lib/policy'
import { InputError } from '@/lib/errors'
import { parsePolicy, policyCautions } from '@/lib/verdict/policy-file'
import { located } from './located'
import { scanPaths } from './scan'

/** Reads a policy file. The export lists that it names are found relative to it. */
export async function readPolicy(path: string): Promise<{ text: string; policy: DistroPolicy; cautions: string[] }> {
  const text = await located(path, () => readFile(path, 'utf8'))
  const policy = await parsePolicy(text, path, async (listPath) => {
    const [list] = (await scanPaths([resolve(dirname(path), listPath)])).exportLists
    if (!list) throw new InputError(`${listPath}: not an export list`)
    return list
  })
  return { text, policy, cautions: policyCautions(policy).map((caution) => `${path}: ${caution}`) }
}
