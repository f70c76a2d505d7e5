import { taskLane, type Lane, type LaneLimits } from './task-lane'
import type { TaskName, TASKS } from './tasks'

type Task<N extends TaskName> = (typeof TASKS)[N]
export type TaskRunner = <N extends TaskName>(
  name: N,
  argument: Parameters<Task<N>>[1],
) => Promise<Awaited<ReturnType<Task<N>>>>

/** Runs tasks in other processes. Each kind has a queue of its own, so that a page never waits behind uploads. */
export function taskRunner(databaseUrl: string, comparisonMiB: number, signal: AbortSignal): TaskRunner {
  const lane = (limits: LaneLimits): Lane => taskLane(limits, databaseUrl, signal)
  const assessments = lane({
    work: 'assessment',
    atOnce: 2,
    waiting: 500,
    seconds: 600,
    idleSeconds: 300,
    isBackground: true,
  })
  const uploads = lane({ work: 'upload', atOnce: 2, waiting: 100, seconds: 3_600, idleSeconds: 3_600 })
  // What loads the sample would hold its memory for nothing.
  const start = lane({ work: 'start', atOnce: 2, waiting: 1, seconds: 3_600 })
  // With one process, every page of a list finds it worked out already.
  const changes = lane({
    work: 'comparison',
    atOnce: 1,
    waiting: 100,
    seconds: 60,
    heapMiB: comparisonMiB,
    idleSeconds: 300,
  })
  const lanes: Record<TaskName, Lane> = {
    assess: assessments,
    traceFaults: assessments,
    driftStates: assessments,
    repairs: assessments,
    symbolChanges: changes,
    kernelChanges: changes,
    typeChanges: changes,
    typeTimeline: changes,
    migrations: lane({
      work: 'migration',
      atOnce: 1,
      waiting: 100,
      seconds: 600,
      idleSeconds: 300,
      isBackground: true,
    }),
    loadSample: start,
    assessEach: start,
    indexShortNames: start,
    ingestUpload: uploads,
    judgeUpload: uploads,
    compatOfUpload: uploads,
  }
  return (name, argument) => lanes[name](name, argument) as Promise<never>
}
