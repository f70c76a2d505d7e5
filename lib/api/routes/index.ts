import type { Routes } from '../route'
import { badgeRoutes } from './badges'
import { decisionRoutes } from './decisions'
import { driftRoutes } from './drift'
import { eventRoutes } from './events'
import { operationRoutes } from './operations'
import { packageRoutes } from './packages'
import { readinessRoutes } from './readiness'
import { releaseRoutes } from './releases'
import { symbolRoutes } from './symbols'
import { targetRoutes } from './targets'
import { uploadRoutes } from './uploads'

export const ROUTES: [tag: string, routes: Routes][] = [
  ['Releases', releaseRoutes],
  ['Readiness', readinessRoutes],
  ['Targets', targetRoutes],
  ['Drift', driftRoutes],
  ['Packages', packageRoutes],
  ['Search', symbolRoutes],
  ['Waivers and policies', decisionRoutes],
  ['Uploads', uploadRoutes],
  ['Events', eventRoutes],
  ['Badges', badgeRoutes],
  ['Operations', operationRoutes],
]
