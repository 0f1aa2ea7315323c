import { Cancelled, fromReply, type Reply } from '../../contract/errors'
import type { JobInput, JobName, JobOutput, JobRequest, WorkerMessage } from '../../contract/jobs'

export interface WorkerProcess {
  readonly send: (request: JobRequest) => unknown
  readonly kill: () => unknown
}

/** Starts a worker, as an Electron utility process or a Node child process. */
export type SpawnWorker = (listeners: {
  readonly onMessage: (message: WorkerMessage) => void
  readonly onExit: (cause: string) => void
}) => WorkerProcess

export interface JobOptions {
  readonly signal: AbortSignal
  readonly onProgress?: (done: number, total: number) => void
  /**
   * A user is waiting for this job. It skips the queue, and gets an extra worker if all are busy.
   */
  readonly urgent: boolean
}

interface QueuedJob extends JobOptions {
  readonly request: JobRequest
  readonly settle: (reply: Reply<unknown>) => void
}

interface Worker {
  readonly process: WorkerProcess
  job: QueuedJob | null
}

const cancelled: Reply<never> = { ok: false, fault: { kind: 'cancelled', message: 'Cancelled.' } }

/** Runs jobs on worker processes, started on demand, one job at a time on each. */
export class WorkerPool {
  /** In the order in which they last finished a job. */
  private readonly workers = new Set<Worker>()
  private readonly waiting: QueuedJob[] = []
  private closed = false

  constructor(
    private readonly spawn: SpawnWorker,
    private readonly size: number,
  ) {}

  async run<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    options: JobOptions,
  ): Promise<JobOutput<Name>> {
    if (options.signal.aborted || this.closed) throw new Cancelled()
    const reply = await new Promise<Reply<unknown>>((resolve) => {
      const abort = (): void => {
        this.cancel(job)
      }
      const job: QueuedJob = {
        ...options,
        request: { name, input },
        settle: (outcome) => {
          options.signal.removeEventListener('abort', abort)
          resolve(outcome)
        },
      }
      options.signal.addEventListener('abort', abort)
      const firstInBatch = options.urgent ? this.waiting.findIndex(({ urgent }) => !urgent) : -1
      this.waiting.splice(firstInBatch < 0 ? this.waiting.length : firstInBatch, 0, job)
      this.dispatch()
    })
    return fromReply(reply) as JobOutput<Name>
  }

  /** Starts workers ahead of need, so that they boot while the caller prepares its first jobs. */
  warm(count: number): void {
    while (this.workers.size < count) this.start()
  }

  /** Stops the idle workers, and so frees all that they have loaded. Others start when needed. */
  retireIdle(): void {
    for (const worker of [...this.workers]) if (!worker.job) this.stop(worker, cancelled)
  }

  close(): void {
    this.closed = true
    for (const job of this.waiting.splice(0)) job.settle(cancelled)
    for (const worker of [...this.workers]) this.stop(worker, cancelled)
  }

  private dispatch(): void {
    while (this.waiting.length > 0) {
      const [job] = this.waiting
      const idle = [...this.workers].filter((worker) => !worker.job)
      const busy = this.workers.size - idle.length
      if (busy >= this.size + (job.urgent ? 1 : 0)) return
      this.waiting.shift()
      // Abort listeners run one after another, so this job's listener may not have run yet.
      if (job.signal.aborted) {
        job.settle(cancelled)
        continue
      }
      // Use the worker that finished last: it may still have the exam's volumes in memory.
      const worker = idle.at(-1) ?? this.start()
      worker.job = job
      worker.process.send(job.request)
    }
  }

  private start(): Worker {
    const worker: Worker = {
      job: null,
      process: this.spawn({
        onMessage: (message) => {
          if (message.type === 'progress') worker.job?.onProgress?.(message.done, message.total)
          // A failure may have left a WebAssembly module in a broken state.
          else if (!message.reply.ok && message.reply.fault.kind !== 'input') {
            this.stop(worker, message.reply)
          } else this.release(worker, message.reply)
        },
        onExit: (cause) => {
          const message = `A worker process stopped (${cause}), most likely for lack of memory. Finished work is kept: run again, with fewer workers if it recurs.`
          this.workers.delete(worker)
          this.release(worker, { ok: false, fault: { kind: 'machine', message } })
        },
      }),
    }
    this.workers.add(worker)
    return worker
  }

  private release(worker: Worker, reply: Reply<unknown>): void {
    worker.job?.settle(reply)
    worker.job = null
    if (this.workers.delete(worker)) this.workers.add(worker)
    this.dispatch()
  }

  private stop(worker: Worker, reply: Reply<unknown>): void {
    this.workers.delete(worker)
    worker.process.kill()
    this.release(worker, reply)
  }

  private cancel(job: QueuedJob): void {
    const place = this.waiting.indexOf(job)
    if (place >= 0) this.waiting.splice(place, 1)
    const worker = [...this.workers].find((candidate) => candidate.job === job)
    if (worker) this.stop(worker, cancelled)
    else job.settle(cancelled)
  }
}
