import { z } from '@hono/zod-openapi'
import { Names, orNull, SnapshotRef, Text } from './common'

const Blocker = z.object({ id: z.string(), check: z.string(), message: z.string() })

export const MigrationCompanions = z
  .object({
    sources: Names.describe('The smallest set of further sources that must go with it'),
    without: Names.describe('Packages that must be removed with it, since the other release has dropped their source'),
    remaining: z.array(Blocker).describe('The new blockers that stay even so. Where there is one, no set lets it pass'),
    isSmallest: z.boolean().describe('False where the search was cut short, so that a better set may exist'),
  })
  .openapi('MigrationCompanions')
export type MigrationCompanions = z.infer<typeof MigrationCompanions>

export const Migration = z
  .object({
    source: z.string(),
    version: Text.describe(
      'In the release that it comes from. Null where that has dropped it, so that it is a removal',
    ),
    replaces: Text.describe('Null where it is new'),
    packages: Names.describe('The binary packages that arrive'),
    removed: Names.describe('Those that leave with it'),
    state: z
      .enum(['ready', 'waiting', 'held', 'unknown', 'older'])
      .describe(
        '`ready`: alone, it brings no new blocker. `waiting`: other sources clear all of its blockers. `held`: one stays even if everything migrates. `unknown`: see `doubt`. `older`: it would be a downgrade, and is not judged',
      ),
    doubt: Text.describe('Why it could not be judged in full'),
    blockers: z
      .array(
        Blocker.extend({
          stays: z.boolean().describe('Even if everything migrates. `message` is then as it would read'),
        }),
      )
      .describe('What it brings alone'),
    companions: orNull(MigrationCompanions).describe('Only for a source that is asked for by name, and has a blocker'),
  })
  .openapi('Migration')
export type Migration = z.infer<typeof Migration>

export const Migrations = z
  .object({
    from: orNull(SnapshotRef).describe('Null where none was named, and no release follows this one or lies on it'),
    into: SnapshotRef,
    items: z.array(Migration).describe('Each source that differs, by name'),
  })
  .openapi('Migrations')
export type Migrations = z.infer<typeof Migrations>
