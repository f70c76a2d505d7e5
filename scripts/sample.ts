import { existsSync, mkdirSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileSha256, inputFile } from '@/ingest/formats/inputs'
import { scanPaths } from '@/ingest/scan'
import { readScan } from '@/ingest/transfer/read'
import { writeScan } from '@/ingest/transfer/write'
import { writeBackup } from '@/ingest/transfer/write-backup'
import { typeReader } from '@/ingest/types'
import { SCANNER_VERSION, type Contents } from '@/lib/facts'
import { packagePath } from '@/lib/paths'
import { stackOfBuilds } from '@/lib/release/stack'
import { MANUAL } from '@/lib/use-cases/next-snapshot'
import { publish } from '@/lib/use-cases/publish'
import { downloadCondaForge } from './conda-packages'
import { downloadPackages } from './debian-packages'
import type { Downloaded } from './sample-selection'
import { withScratchStore } from './scratch-store'

const MOST_BYTES = 15_000_000

if (!process.argv[2]) throw new Error('Usage: npm run sample -- DOWNLOAD_FOLDER')
const downloads = resolve(process.argv[2])
const scans = join(downloads, 'scans')
mkdirSync(scans, { recursive: true })

/** Scans what the last run's saved scan does not hold, and saves the result for the next. */
async function contentsOf({ distro, release, files }: Downloaded): Promise<Contents> {
  const path = join(scans, `${distro}-${release}.rhx`)
  const saved = existsSync(path) ? await readScan(path) : null
  const known = new Map(
    saved?.builds.filter(({ scanner }) => scanner === SCANNER_VERSION).map((each) => [each.id, each]),
  )
  const ids: string[] = []
  for (const file of files) ids.push(await fileSha256(await inputFile(file, file, true)))
  if (saved?.builds.length === ids.length && ids.every((id) => known.has(id))) return saved

  // Types depend on the other packages' headers, whose text an older saved scan lacks.
  for (const [id, { headers, headerTexts }] of known) if (headers.count > 0 && !headerTexts) known.delete(id)
  const progress = console.error
  const found = await scanPaths(files, { progress, knownBuild: async (id) => known.get(id) ?? null })
  const contents = { ...found, builds: await typeReader({ progress })(stackOfBuilds(found.builds)) }
  await writeScan(path, contents)
  return contents
}

const releases = [...(await downloadPackages(downloads)), ...(await downloadCondaForge(downloads))]

await withScratchStore(async (store) => {
  for (const { files, ...release } of releases) {
    console.error(`${release.distro} ${release.release}: ${files.length} packages`)
    const contents = await contentsOf({ ...release, files })
    await publish(store, { ...release, source: MANUAL, contents })
  }
  // The version that loads the sample judges it, so that no verdict of older rules opens its history.
  await store.db.verdictEntry.deleteMany()
  const path = packagePath('prisma', 'sample.rhx')
  await writeBackup(path, store, { sample: true })
  const { size } = statSync(path)
  if (size > MOST_BYTES) throw new Error(`The sample takes ${size} bytes, more than ${MOST_BYTES}`)
  console.log(`Wrote ${size} bytes to ${path}`)
})
