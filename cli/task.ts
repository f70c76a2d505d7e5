import { once } from 'node:events'
import { openStore } from '@/lib/db/store'
import { InputError, messageOf, NotFoundError } from '@/lib/errors'
import { TASKS, type TaskName, type TaskReply } from './tasks'

process.once('disconnect', () => process.exit())
const [{ name, argument }] = (await once(process, 'message')) as [{ name: TaskName; argument: never }]
let reply: TaskReply
try {
  reply = { result: await TASKS[name](await openStore(), argument) }
} catch (error) {
  reply = {
    failure: error instanceof NotFoundError ? 'not-found' : error instanceof InputError ? 'input' : 'internal',
    message: messageOf(error),
  }
}
process.send?.(reply, () => process.exit())
