import { InvalidArgumentError, Option, type Command } from 'commander'
import { packageArchitecture } from '@/lib/ecosystems/architectures'

export interface ReleaseOptions {
  distro: string
  release: string
}

export function forRelease(command: Command): Command {
  return command
    .requiredOption('--distro <name>', 'the distro, such as debian')
    .requiredOption('--release <name>', 'its release, such as trixie')
}

export function architectureOption(): Option {
  return new Option('--architecture <name>', 'answer for one architecture alone, such as amd64 or x86_64').argParser(
    packageArchitecture,
  )
}

export function wholeNumber(least: number, most: number = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`)
  }
}

export interface WorkOptions {
  config?: string
  jobs: number
}

export function withWorkOptions(command: Command, jobs: number = 1): Command {
  return command
    .option('--config <file>', 'the sources, policies and webhooks (default: rocm-health.yaml)')
    .option('--jobs <n>', 'how many packages to download and scan at once', wholeNumber(1, 16), jobs)
}
