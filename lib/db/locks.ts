/** Keys of Postgres advisory locks. */
export const LOCKS = {
  migrations: 72_707_369,
  serverInUse: 72_700_001,
  /** Shared while builds are stored, exclusive while unused sets are deleted. */
  sets: 72_700_002,
  searchIndex: 72_700_003,
} as const
