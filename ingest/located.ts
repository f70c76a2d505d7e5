import { InputError } from '@/lib/errors'

const FILE_FAULTS = new Map([
  ['ENOENT', 'no such file or folder'],
  ['ENOTDIR', 'no such file or folder'],
  ['EISDIR', 'a folder, where a file is expected'],
  ['EACCES', 'permission denied'],
  ['ELOOP', 'its symbolic links form a loop'],
  ['ENAMETOOLONG', 'the name is too long'],
])

/** What is wrong with the input. Anything else, such as a fault of the machine, is thrown on. */
export function inputFault(error: unknown): string {
  const cause =
    error instanceof InputError ? error.message : FILE_FAULTS.get((error as NodeJS.ErrnoException).code ?? '')
  if (cause === undefined) throw error
  return cause
}

/** Puts `where` before the message of any bad input that `read` meets. */
export async function located<T>(where: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read()
  } catch (error) {
    throw new InputError(`${where}: ${inputFault(error)}`, { cause: error })
  }
}
