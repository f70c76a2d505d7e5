import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { KEYRING, mirror } from '../debian-packages'
import { report, timed } from './measure'
import { footprintOf, reportMemory, type Footprint } from './memory'
import { inRounds, medianSeconds, ratioOf } from './rounds'

const ROUNDS = 3
const GOAL = 1.5
const PACKAGES = 'libhipblas0,librocrand-dev,rocminfo,rocm-smi,hipcc,rocm-opencl-icd'

/** Debian trixie with ROCm installed, as an OCI folder of one gzip layer. It is kept for the next run. */
function imageIn(downloads: string): string {
  const image = join(downloads, 'image')
  if (existsSync(image)) return image
  const layer = `${image}.tar`
  const unfinished = `${image}.part`
  const run = (program: string, ...args: string[]): unknown => execFileSync(program, args, { stdio: ['ignore', 2, 2] })
  mkdirSync(downloads, { recursive: true })
  rmSync(unfinished, { recursive: true, force: true })
  run('mmdebstrap', '--variant=apt', `--keyring=${KEYRING}`, `--include=${PACKAGES}`, 'trixie', layer, mirror())
  run('umoci', 'init', '--layout', unfinished)
  run('umoci', 'new', '--image', unfinished)
  run('umoci', 'raw', 'add-layer', '--image', unfinished, layer)
  rmSync(layer)
  renameSync(unfinished, image)
  return image
}

export async function benchImage(downloads: string): Promise<void> {
  const image = imageIn(downloads)
  const runs: Footprint[] = []
  const rounds = await inRounds(ROUNDS, {
    // With -f, gzip passes the few small blobs that are no layers through.
    floor: async () => (await timed(['sh', '-c', 'gzip -dcf "$1"/blobs/sha256/* > /dev/null', 'sh', image])).seconds,
    async scan() {
      const run = await footprintOf(['scan', image])
      runs.push(run)
      return run.seconds
    },
  })
  const { value, words } = ratioOf(rounds, 'scan', 'floor')
  const figure = `${medianSeconds(rounds, 'scan')}, ${words}`
  report('scan of an image', figure, `gzip ${medianSeconds(rounds, 'floor')}`, `under ${GOAL}×`, value < GOAL)
  reportMemory('the scan of an image', runs)
}
