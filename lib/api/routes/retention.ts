import { z } from '@hono/zod-openapi'
import { Days, Pruning, RetentionSetting, THINNINGS } from '../../resources/retention'
import { dryRun, storedRetention } from '../../use-cases/prune'
import { ParameterError } from '../problem'
import type { Routes } from '../route'

export const retentionRoutes: Routes = (add, { store }) => {
  const { db } = store
  add({
    path: '/retention',
    operationId: 'getRetention',
    summary: 'The retention setting, and what pruning would delete now. It deletes nothing',
    query: {
      days: Days.optional().describe('Try this setting in place of the real one'),
      older: z.enum(THINNINGS).optional(),
    },
    result: Pruning,
    isLive: true,
    async handle({ days, older }) {
      if (older && days === undefined) throw new ParameterError('days', 'needed with `older`')
      return dryRun(store, days === undefined ? await storedRetention(db) : RetentionSetting.parse({ days, older }))
    },
  })
}
