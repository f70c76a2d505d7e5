import { z } from '@hono/zod-openapi'
import { ping } from '../../db/instance'
import { databaseIsDown } from '../problem'
import type { Routes } from '../route'

export const healthRoutes: Routes = (add, { store }) => {
  add({
    path: '/health',
    operationId: 'getHealth',
    summary: 'Whether the database answers',
    result: z.object({ status: z.literal('ok') }),
    async handle() {
      await ping(store).catch(databaseIsDown)
      return { status: 'ok' as const }
    },
  })
}
