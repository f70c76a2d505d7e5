import { z } from 'zod'
import { ExportList } from '../facts/schema'
import { ROLES } from './role'
import { SEVERITIES } from './severity'

const texts = z.array(z.string())
const patterns = z.array(z.string().min(1))

/** In bytes. */
const Budget = z.object({ installed: z.number(), download: z.number(), perTarget: z.number() }).partial()
export type Budget = z.infer<typeof Budget>

const Settings = z.object({
  /** Promised targets. */
  targets: texts,
  /** Processors that a component is not expected to cover. */
  exclude: z.record(z.string(), texts),
  /** Processors that the distro's patches run on another's code. */
  aliases: z.record(z.string(), z.string()),
  private: patterns,
  public: patterns,
  /** Sonames and components that another repository gives. */
  provided: patterns,
  exportLists: z.array(ExportList),
  severity: z.record(z.string(), z.enum([...SEVERITIES, 'off'])),
  /** The targets that a manifest's build macro stands for. */
  macros: z.record(z.string(), texts),
  /** By the name of a package or its source, or a pattern for them. */
  roles: z.record(z.string(), z.enum(ROLES)),
  /** By the same names. */
  budgets: z.record(z.string(), Budget),
  /** The versions of the C and C++ runtimes that the release runs on. */
  system: z.object({ glibc: z.string(), 'libstdc++': z.string(), libgcc: z.string() }).partial().optional(),
})

const DistroSettings = Settings.extend({
  /** More package and library names for components. They are part of findings' IDs, so they hold for every release. */
  components: z.record(z.string(), texts),
})

/** What a distro promises and allows in one release. */
export type Policy = z.infer<typeof DistroSettings>

/** A policy as it is stored. */
export const DistroPolicy = DistroSettings.extend({ releases: z.record(z.string(), Settings.partial()) }).partial()
export type DistroPolicy = z.infer<typeof DistroPolicy>
