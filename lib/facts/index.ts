export * from './contents'
export { declaredRelations, hasExactRelations, type DeclaredRelations } from './relations'
export type * from './schema'
export * from './versions'
