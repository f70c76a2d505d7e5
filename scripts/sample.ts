import { mkdtempSync, rmSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { scanPaths } from '@/ingest/scan'
import { writeBackup } from '@/ingest/transfer/write'
import { MANUAL } from '@/lib/db/next-snapshot'
import { publish } from '@/lib/db/publish'
import { openStore } from '@/lib/db/store'
import { packagePath } from '@/lib/paths'
import { downloadPackages } from './debian-packages'

const MOST_BYTES = 10_000_000

const EVERYWHERE =
  'libamdhip64-5 libhiprtc-builtins5 libhiprand1 libhsa-runtime64-1 liboam1 librocm-smi64-1 librocrand1 rocminfo'
const SINCE_TRIXIE =
  'libhipfft0 libhipsolver0 librccl1 librocalution0 librocfft0 librocm-dbgapi0 librocsolver0 libroctx64-4 rocm-opencl-icd'
const UNTIL_TRIXIE = 'libamd-comgr2 libhipsparse0 libhsakmt1 librocsparse0'

/** Debian's ROCm runtime libraries, oldest suite first. */
const PACKAGES = {
  bookworm: `${EVERYWHERE} ${UNTIL_TRIXIE}`.split(' '),
  trixie: `${EVERYWHERE} ${UNTIL_TRIXIE} ${SINCE_TRIXIE} libamd-smi0 libhipblas0 librocblas0`.split(' '),
  sid: `${EVERYWHERE} ${SINCE_TRIXIE} libamd-comgr3 libamd-smi27 libamdhip64-6 libhipblas2 libhipblaslt1 libhiprtc-builtins6 libhiprtc6
    libhipsparse1 libmigraphx-c3 libmiopen1 librocblas4 librocsparse1 migraphx migraphx-tools`.split(/\s+/),
}

if (!process.argv[2]) throw new Error('Usage: npm run sample -- DOWNLOAD_FOLDER')
const downloads = resolve(process.argv[2])
downloadPackages(downloads, PACKAGES)

const scratch = (process.env.ROCM_HEALTH_DATA = mkdtempSync(join(tmpdir(), 'rocm-health-')))
const store = await openStore('')
try {
  for (const release of Object.keys(PACKAGES)) {
    console.error(`Scanning ${release}`)
    const contents = await scanPaths([join(downloads, release)])
    if (contents.unreadable.length > 0) throw new Error(`Unreadable: ${JSON.stringify(contents.unreadable)}`)
    await publish(store, { distro: 'debian', release, source: MANUAL, contents, complete: true })
  }
  const path = packagePath('prisma', 'sample.rhx')
  await writeBackup(path, store, { sample: true })
  const { size } = statSync(path)
  if (size > MOST_BYTES) throw new Error(`The sample takes ${size} bytes, more than ${MOST_BYTES}`)
  console.log(`Wrote ${size} bytes to ${path}`)
} finally {
  await store.close()
  rmSync(scratch, { recursive: true })
}
