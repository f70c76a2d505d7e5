import { execFile } from 'node:child_process'

export interface Outcome {
  ok: boolean
  output: string
  messages: string
  /** The limit or the crash that ended it, as the end of a sentence about the parser. */
  stopped: string | null
  /** The processor time that it took. */
  seconds: number
}

/** Tells from a command's messages so far that its output is of no use. */
export type Spoiled = (messages: string) => boolean

const MEMORY_KIB = 4 * 2 ** 20
const OUTPUT_BYTES = 128 * 2 ** 20
/** Ends a command that waits for something, and so never uses up its processor time. */
const STUCK_MS = 30 * 60_000
/** A shell's exit code for SIGKILL. */
const KILLED = 137
const LIBRARIES = ['/lib', '/lib64', '/usr/lib', '/usr/lib64', '/etc/ld.so.cache']

/**
 * Runs a command under limits of processor time, memory and output, with none of this process's settings. Time that it
 * spends waiting for a processor does not count, so a busy machine gives the same result as an idle one.
 */
export function runLimited(command: string[], seconds: number, isSpoiled?: Spoiled): Promise<Outcome> {
  // The limit on processor time also ends a parser whose parent was killed.
  const limits = `ulimit -c 0; ulimit -v ${MEMORY_KIB}; ulimit -t ${Math.ceil(seconds)}`
  const script = `${limits}; "$@" </dev/null; code=$?; times >&2; exit $code`
  const env = { PATH: process.env.PATH, LC_ALL: 'C' } as unknown as NodeJS.ProcessEnv
  const options = { env, cwd: '/', timeout: STUCK_MS, maxBuffer: OUTPUT_BYTES, killSignal: 'SIGKILL' as const }
  return new Promise((resolve) => {
    let isDropped = false
    const child = execFile('/bin/sh', ['-c', script, 'sh', ...command], options, (error, output, messages) => {
      const used = (error?.killed ? null : childrensSeconds(messages)) ?? seconds
      let stopped = null
      if (error?.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') stopped = 'wrote too much'
      // The kernel applies the limit by a coarser clock than the one that it reports.
      else if (error?.killed || (error?.code === KILLED && used > seconds / 2)) stopped = 'ran out of time'
      else if (error && error.code !== 1 && !isDropped) stopped = 'crashed or ran out of memory'
      resolve({ ok: !error, output, messages, stopped, seconds: used })
    })
    if (!isSpoiled) return
    let said = ''
    child.stderr?.on('data', (text: string) => (said += text))
    // The closed pipe ends the command at its next write, and the shell still reports its time.
    child.stdout?.once('data', () =>
      setImmediate(() => {
        isDropped = isSpoiled(said)
        if (isDropped) child.stdout?.destroy()
      }),
    )
  })
}

/** The last line of the shell's `times` holds the user and the system time of its children. */
function childrensSeconds(messages: string): number | null {
  const times = /(\d+)m([\d.]+)s (\d+)m([\d.]+)s\n$/.exec(messages.slice(-100))
  return times && (Number(times[1]) + Number(times[3])) * 60 + Number(times[2]) + Number(times[4])
}

/** What to put before a command so that it has no network, and sees only libraries and `paths`, read-only. */
export function bubblewrap(paths: string[]): string[] {
  const mounts = [...LIBRARIES, ...paths].flatMap((path) => ['--ro-bind-try', path, path])
  // Bubblewrap waits only for the first process of the sandbox, so only that one's processor time is reported.
  return ['bwrap', '--unshare-all', '--as-pid-1', '--die-with-parent', '--new-session', '--cap-drop', 'ALL', ...mounts]
}
