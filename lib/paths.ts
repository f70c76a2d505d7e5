import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

function findRoot(folder: string): string {
  return existsSync(join(folder, 'prisma', 'migrations')) || folder === dirname(folder)
    ? folder
    : findRoot(dirname(folder))
}

/** A file that ships with the package, whether this code runs from its source or from `dist`. */
export function packagePath(...parts: string[]): string {
  return join(findRoot(import.meta.dirname), ...parts)
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packagePath('package.json'), 'utf8')) as { version: string }).version
}

export function dataFolder(): string {
  const shared = process.env.XDG_DATA_HOME || join(homedir(), '.local', 'share')
  return resolve(process.env.ROCM_HEALTH_DATA || join(shared, 'rocm-health'))
}
