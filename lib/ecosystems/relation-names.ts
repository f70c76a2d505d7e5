import { ecosystemOf } from '.'

export function namesIn(relation: string, format: string): string[] {
  return ecosystemOf({ format }).relations.namesIn(relation)
}
