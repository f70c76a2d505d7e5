import { once } from '@/lib/collections'
import { openStore } from '@/lib/db/store'
import { faultOf } from '@/lib/errors'
import { log } from '@/lib/output/terminal'
import { TASKS, type TaskName, type TaskReply } from './tasks'

const store = once(() => openStore(undefined, log))

interface TaskRequest {
  name: TaskName
  argument: never
}

async function answer({ name, argument }: TaskRequest): Promise<TaskReply> {
  try {
    return { result: await TASKS[name](await store(), argument) }
  } catch (error) {
    return { fault: faultOf(error) }
  }
}

process.once('disconnect', () => process.exit())
process.on('message', (request: TaskRequest) => void answer(request).then((reply) => process.send?.(reply)))
