export type Environment = Record<string, string | undefined>

interface Comment {
  id: number
  author: string
  body: string
}

/** The comments of one pull or merge request. A call that the forge refuses throws a `Refusal`. */
export interface Thread {
  /** Who the token is, in the form of a comment's `author`. */
  self(): Promise<string>
  /** Oldest first. */
  comments(): Promise<Comment[]>
  create(body: string): Promise<void>
  edit(id: number, body: string): Promise<void>
}

export interface Forge {
  name: string
  /** The variables that may hold the token. The first that is set counts. */
  tokens: string[]
  /** What the token must be allowed, as a sentence. */
  rights: string
  /** The most bytes in a comment. */
  limit: number
  /** The job's own thread, or null where the job is for no pull request. */
  open(env: Environment, token: string): Promise<Thread | null>
}

export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message)
  }
}

/** An address is never left to a client's default, which would send a private forge's token to the public one. */
export function variable(env: Environment, name: string): string {
  const value = env[name]
  if (!value) throw new Error(`${name} is not set`)
  return value
}
