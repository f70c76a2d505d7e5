/** An `application` is judged on its ROCm edges alone. ROCm's own `test` packages are judged in full, and listed with them. */
export const ROLES = ['rocm', 'application', 'test'] as const
export type Role = (typeof ROLES)[number]
