import { STATUS_CODES } from 'node:http'
import { HTTPException } from 'hono/http-exception'
import type { Store } from '../db/store'
import { CredentialError } from '../db/tokens'
import { DatabaseDownError, faultOf, InputError, traceOf, type FaultKind } from '../errors'
import type { Problem } from '../resources'
import { RightsError } from '../rights'

/** A bad parameter of a request. */
export class ParameterError extends InputError {
  constructor(
    readonly parameter: string,
    cause: string,
  ) {
    super(`${parameter}: ${cause}`)
  }
}

export function problem(
  status: number,
  detail: string,
  extra: { parameter?: string; headers?: Record<string, string> } = {},
): Response {
  const body: Problem = {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    detail,
    parameter: extra.parameter,
  }
  return new Response(JSON.stringify(body), {
    status,
    headers: { 'Content-Type': 'application/problem+json', ...extra.headers },
  })
}

const DATABASE_IS_DOWN = 'The database does not answer'

export function databaseIsDown(): never {
  throw new DatabaseDownError(DATABASE_IS_DOWN)
}

const STATUSES: Record<FaultKind, number> = {
  input: 400,
  'not-found': 404,
  conflict: 409,
  overload: 503,
  'database-down': 503,
  'disk-full': 507,
}

/** Only our own messages reach the caller. Any other error goes to the log. */
export function problemFor(error: Error, log: Store['log']): Response {
  if (error instanceof ParameterError) return problem(400, error.message, { parameter: error.parameter })
  if (error instanceof CredentialError)
    return problem(401, error.message, { headers: { 'WWW-Authenticate': 'Bearer' } })
  if (error instanceof RightsError) return problem(403, error.message)
  if (error instanceof HTTPException) return problem(error.status, error.message || (STATUS_CODES[error.status] ?? ''))
  const { kind, message } = faultOf(error)
  if (kind === 'disk-full') log(message)
  if (kind) return problem(STATUSES[kind], kind === 'database-down' ? DATABASE_IS_DOWN : message)
  log(traceOf(error))
  return problem(500, "The request failed. The server's log has the cause.")
}
