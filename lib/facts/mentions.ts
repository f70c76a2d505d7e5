// Endings of a package's mentions. A template's qualified name has one where programs take its instances from the library.

/** The headers declare it, and define no overload of it. */
export const LEFT_TO_LIBRARY = ';'
/** They define some overloads and not others. */
export const PARTLY_LEFT = ';?'
/** An `extern template` names some instance of it. */
export const EXTERN_TEMPLATE = ';<'
/** A name of the package's own family that stands in a header of another package, which it includes. */
export const ELSEWHERE = '@'
