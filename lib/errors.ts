/** A fault in what the user gave us. Its message is complete and safe to show: exit code 2, or HTTP 400. */
export class InputError extends Error {}

/** The user named something that is not stored. */
export class NotFoundError extends InputError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
