import { errorLine, errorsIn, LONGEST_SEARCH } from '@/lib/search-text'

/** Escaped, this stays below what servers and proxies take for an address. */
const LONGEST_IN_ADDRESS = 2_500

/** Whether a text is too much to be one name. */
export function isLog(text: string): boolean {
  return text.length > LONGEST_SEARCH || text.trim().includes('\n')
}

/** Of a log only the errors go into the address, as many as fit. One without errors leaves its start. */
export function forAddress(text: string): string {
  if (!isLog(text) && text.length <= LONGEST_IN_ADDRESS) return text
  let used = 0
  const lines = errorsIn(text)
    .map(errorLine)
    .filter(({ length }, at) => (used += length + 1) <= LONGEST_IN_ADDRESS || at === 0)
  return lines.join('\n') || text.trim().slice(0, LONGEST_IN_ADDRESS)
}
