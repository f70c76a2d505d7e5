import { oncePer } from '../collections'
import { NotFoundError } from '../errors'
import { DistroPolicy } from '../policy/schema'
import type { Distro } from './generated/client'
import type { Db } from './store'

export const storedPolicy = oncePer((distro: Distro) => DistroPolicy.nullable().parse(distro.policy))

export function lookUpDistro(db: Db, name: string): Promise<Distro | null> {
  return db.distro.findUnique({ where: { name } })
}

export async function findDistro(db: Db, name: string): Promise<Distro> {
  const distro = await lookUpDistro(db, name)
  if (!distro) throw new NotFoundError(`There is no distro "${name}"`)
  return distro
}

export async function listDistros(db: Db): Promise<{ name: string; releases: number; hasPolicy: boolean }[]> {
  const rows = await db.distro.findMany({
    orderBy: { name: 'asc' },
    include: { _count: { select: { releases: { where: { currentId: { not: null } } } } } },
  })
  return rows.map(({ name, _count, policyText }) => ({
    name,
    releases: _count.releases,
    hasPolicy: policyText !== null,
  }))
}
