import { z } from 'zod'
import { maybeText, text, texts } from './fields'

/** A script that the package manager runs, under the name that it has there. */
const Hook = z.object({
  name: text,
  interpreter: text,
  /** Null if it is too long, or no text. */
  text: maybeText,
  /** What the package manager sets for it. */
  environment: z.record(text, text),
})
export type Hook = z.infer<typeof Hook>

/** A library that a Python file opens. */
const Opening = z.object({
  file: text,
  /** A bare name, an absolute path, or one from the package's root that starts with `./`. `*` is a part that is not known. */
  path: text,
  /** Through `ctypes.util.find_library`, so that `path` is a soname's stem. */
  isSearched: z.boolean(),
  /** With `RTLD_GLOBAL`, or a mode that is not known. */
  isGlobal: z.boolean(),
  /** `import`: whenever the file is imported. `later`: in a function or under a condition. `maybe`: it is only named. */
  when: z.enum(['import', 'later', 'maybe']),
  /** The package's own libraries that Python has to load before it gets here. */
  after: texts.optional(),
  /** Importing a top-level package or module always runs the file. */
  isEntry: z.literal(true).optional(),
  /** The symbols that the file takes from it with no guard. `isAtOnce`: whenever the file is imported. */
  symbols: z.array(z.object({ name: text, isAtOnce: z.boolean() })).optional(),
})
export type Opening = z.infer<typeof Opening>

/** A command that imports a Python module and calls something in it. */
const Command = z.object({
  name: text,
  /** Null where the installer writes the script. */
  file: maybeText,
  module: text,
  callable: maybeText,
})
export type Command = z.infer<typeof Command>

/** What a package's scripts need and do. */
export const Scripts = z.object({
  hooks: z.array(Hook),
  /** False if a first install runs something whose effects are not known. */
  isFollowed: z.boolean(),
  /** The symbolic links that a first install makes, or may. */
  links: z.array(z.object({ path: text, target: text, isSure: z.boolean() })),
  /** The triggers of dpkg that it activates. */
  triggers: texts.optional(),
  /** The paths at which it moves other packages' files aside. */
  diversions: texts,
  /** What `#!/usr/bin/env` looks up, a shell script always runs, or a first line names with no plain path. A relative one starts with `./`. */
  interpreters: z.array(z.object({ file: text, name: text })),
  /** Those of one file are in the order in which an import may run them. */
  openings: z.array(Opening),
  commands: z.array(Command).optional(),
  /** Of its commands and its `entry_points.txt`, each `module:callable` that its own module is sure to lack. */
  uncallable: texts.optional(),
  /** Those that it has. */
  callable: texts.optional(),
  /** The Python packages that may send the imports below them elsewhere, each as a path. */
  redirecting: texts.optional(),
  /** For the commands of other packages: all that the modules nearest the top may define, with spaces between. */
  moduleNames: z.array(z.object({ module: text, names: text })).optional(),
})
export type Scripts = z.infer<typeof Scripts>
