import { InvalidArgumentError, type Command } from 'commander'

export interface ReleaseOptions {
  distro: string
  release: string
}

export function forRelease(command: Command): Command {
  return command
    .requiredOption('--distro <name>', 'the distro, such as debian')
    .requiredOption('--release <name>', 'its release, such as trixie')
}

export function wholeNumber(least: number, most: number = 2 ** 31 - 1): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text)
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`)
  }
}
