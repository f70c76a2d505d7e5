/** The names in a relation, such as `a (>= 1) | b:any`, `(a or b)`, `a>=1`, `a: why` or `liba.so.1()(64bit)`. */
export function namesIn(relation: string, format: string): string[] {
  if (format === 'rpm') return relation.startsWith('(') ? relation.split(/[\s()]+/) : [relation]
  return relation.split('|').map((choice) => /[^\s(<>=!~:]+/.exec(choice)?.[0] ?? '')
}
