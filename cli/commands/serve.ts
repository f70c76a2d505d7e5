import { Option, type Command } from 'commander'
import { wholeNumber } from '../arguments'
import { runServer, type ServeOptions } from '@/server'
import { untilStopped } from '../with-store'

export function define(program: Command): void {
  const setting = (flags: string, description: string, variable: string): Option =>
    new Option(flags, description).env(variable)
  program
    .command('serve')
    .description('run the database, the worker, the pages and the API')
    .addOption(
      setting('--port <n>', 'the port; 0 picks a free one', 'PORT').argParser(wholeNumber(0, 65_535)).default(3000),
    )
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--config <file>', 'the sources, policies and webhooks; by default rocm-health.yaml, if there is one')
    .option('--no-sample', 'leave an empty database empty')
    .option('--no-worker', 'run no worker, as when workers run elsewhere')
    .addOption(
      setting(
        '--rate-limit <n>',
        'API requests a minute from one client; 0 for no limit (default: 600, and none from this machine)',
        'ROCM_HEALTH_RATE_LIMIT',
      ).argParser(wholeNumber(0)),
    )
    .addOption(
      setting(
        '--trust-proxy <n>',
        'how many reverse proxies stand in front and add to X-Forwarded-For',
        'ROCM_HEALTH_TRUST_PROXY',
      )
        .argParser(wholeNumber(0))
        .default(0),
    )
    .addOption(
      setting(
        '--comparison-memory <MiB>',
        "the heap of the process that lists a library's changed symbols and kernels",
        'ROCM_HEALTH_COMPARISON_MEMORY',
      )
        .argParser(wholeNumber(64))
        .default(1_024),
    )
    .addOption(
      setting('--reads <access>', 'whether the pages and the reads of the API need a token', 'ROCM_HEALTH_READS')
        .choices(['open', 'token'])
        .default('open'),
    )
    .addOption(
      setting('--candidate-days <n>', 'how long a candidate and its page are kept', 'ROCM_HEALTH_CANDIDATE_DAYS')
        .argParser(wholeNumber(1, 3_650))
        .default(30),
    )
    .action((options: ServeOptions) => untilStopped((store, signal) => runServer(store, options, signal)))
}
