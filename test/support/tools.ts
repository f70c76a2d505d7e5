import { join } from 'node:path'
import { findProgram } from '@/ingest/headers/castxml'
import { PUBLIC_FOLDER } from '@/lib/db/postgres/programs'
import { packagePath } from '@/lib/paths'

/** The programs that Debian lacks, which `npm test` installs from conda-forge. */
export const CONDA_TOOLS = ['gitea', 'actionlint'] as const

/** Gitea refuses to run as root, and the user who runs it instead may not enter root's checkout. */
export const TOOLS_PREFIX = process.getuid?.() === 0 ? join(PUBLIC_FOLDER, 'test-tools') : packagePath('.tools', 'test')

export function toolPath(name: (typeof CONDA_TOOLS)[number]): string | null {
  return findProgram(name, join(TOOLS_PREFIX, 'bin'))
}

/** Debian's packages of these would start a public service, so `npm test` only unpacks them. Each lies in this folder. */
export const SERVERS = { nginx: 'usr/sbin', 'docker-registry': 'usr/bin' }
export type Server = keyof typeof SERVERS

export const SERVERS_ROOT = packagePath('.tools', 'servers')

export function serverPath(name: Server): string | null {
  return findProgram(name, join(SERVERS_ROOT, SERVERS[name])) ?? findProgram(name, `/${SERVERS[name]}`)
}
