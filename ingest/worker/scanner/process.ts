import { fork, type ChildProcess } from 'node:child_process'
import { messageOf } from '@/lib/errors'
import { packagePath } from '@/lib/paths'
import { figure } from '@/lib/words'
import type { ScanLimits } from '../../config'
import { killGroup } from '../../sources/process-group'
import type { FetchContext } from '../../sources/source'
import { HttpError } from '../../sources/transport/http'
import type { Arrival, Report, Request, Result } from './messages'
import { OUT_OF_MEMORY } from './watchdog'

/** V8 then collects its garbage before the whole process reaches the limit. */
const HEAP_SHARE = 0.75
/** A heap that starts small is collected whole for every few dozen megabytes that are unpacked. */
const FIRST_HEAP_SHARE = 1 / 32
const KEPT_COMPLAINT = 16_384
/** Someone sends these to stop the product, as a service manager does to all of its processes. */
const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP']

/** The scanner ended unasked. `arrival` is the item that it was reading, and null during a download. */
export class ScannerDied extends Error {
  constructor(
    message: string,
    readonly arrival: Arrival | null,
    readonly isOverdue: boolean,
  ) {
    super(message)
  }
}

interface Listener {
  hear(report: Report): void
  hearEnd(cause: string, wasStopped: boolean): void
}

/** A child process that scans, one request at a time. */
export class ScannerProcess {
  private readonly child: ChildProcess
  private listener: Listener | null = null

  constructor(
    databaseUrl: string,
    private readonly limits: ScanLimits,
  ) {
    const flags = [process.pid, limits.memory * 2 ** 20].map(String)
    this.child = fork(packagePath('dist', 'cli', 'scanner.js'), flags, {
      env: { ...process.env, DATABASE_URL: databaseUrl },
      execArgv: [
        `--initial-old-space-size=${Math.round(limits.memory * FIRST_HEAP_SHARE)}`,
        `--max-old-space-size=${Math.round(limits.memory * HEAP_SHARE)}`,
      ],
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      serialization: 'advanced',
      // It leads a process group, so that one signal reaches its decompressors too.
      detached: true,
    })
    let complaint = ''
    this.child.stderr?.on('data', (piece: Buffer) => (complaint = (complaint + String(piece)).slice(-KEPT_COMPLAINT)))
    this.child
      .on('message', (report: Report) => this.listener?.hear(report))
      .on('error', (error) => this.listener?.hearEnd(`could not be run (${messageOf(error)})`, true))
      .once('exit', () => killGroup(this.child.pid as number))
      .once('close', (code, signal) => {
        const cause = complaint.includes(OUT_OF_MEMORY)
          ? `needed more than its ${figure(limits.memory)} MiB of memory`
          : `ended with ${signal ?? `exit code ${code}`}`
        this.listener?.hearEnd(cause, STOP_SIGNALS.includes(signal ?? ''))
      })
  }

  get isAlive(): boolean {
    return this.child.connected && !this.child.killed
  }

  kill(): void {
    this.child.kill('SIGKILL')
  }

  /** After a failure of any kind, the process is of no more use. */
  run(request: Request, { signal, progress }: Omit<FetchContext, 'keep'>): Promise<Result> {
    const abort = (): void => this.kill()
    let arrival: Arrival | null = null
    let clock: NodeJS.Timeout | undefined
    return new Promise<Result>((resolve, reject) => {
      const die = (cause: string, isOverdue: boolean = false): void =>
        reject(new ScannerDied(`the scanner ${cause}`, arrival, isOverdue))
      const hear = (report: Report): void => {
        if (report.kind === 'progress' && !signal.aborted) progress(report.message)
        if (report.kind === 'scanning') {
          const { timeout } = this.limits
          arrival = report.arrival
          clock = setTimeout(() => die(`did not finish within its ${figure(timeout)} s`, true), timeout * 1000)
        }
        if (report.kind === 'scanned') clearTimeout(clock)
        if (report.kind === 'stored') arrival = null
        if (report.kind === 'done') resolve(report.result)
        if (report.kind === 'failed') reject(new HttpError(report.failure.cause, null, report.failure.notBefore))
        if (report.kind === 'crashed') die(`failed (${report.cause})`)
      }
      const hearEnd = (cause: string, wasStopped: boolean): void =>
        signal.aborted ? reject(signal.reason) : wasStopped ? reject(new Error(`The scanner ${cause}`)) : die(cause)
      signal.addEventListener('abort', abort)
      this.listener = { hear, hearEnd }
      this.child.send(request, () => undefined)
    }).finally(() => {
      clearTimeout(clock)
      signal.removeEventListener('abort', abort)
      this.listener = null
    })
  }
}
