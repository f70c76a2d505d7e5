import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { PROGRAM } from '../../support/product'

/** Runs a command on the data that the pages show. */
export function run(command: string) {
  const cwd = process.env.PAGES_FOLDER!
  const env = { ...process.env, ROCM_HEALTH_DATA: join(cwd, 'data'), DATABASE_URL: '' }
  return execFileSync(process.execPath, [PROGRAM, ...command.split(' ')], { cwd, env, encoding: 'utf8', stdio: 'pipe' })
}
