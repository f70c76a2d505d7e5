import { distinct } from '@/lib/collections'
import type { RuntimeMark } from '@/lib/facts'
import type { Problem } from '@/lib/output/doctor'
import { isMember, type Consumer } from '@/lib/release/binaries'
import { loadOf } from '@/lib/release/loading/graph'
import { listed } from '@/lib/words'
import type { Install } from '../install'
import type { Environment } from '../places'
import type { Device, Devices } from './device'
import { wslProblems } from './wsl'

const PER_NODE = /^HSA_OVERRIDE_GFX_VERSION_\d+$/
/** The kernel gives every GPU before Vega a doorbell of type 0 or 1 (kfd_topology.c). */
const HAS_OLD_DOORBELL = /^gfx[678]\w\w\b/

/** What the ROCr that would load makes of the machine. `env` is the part of the environment that it heeds. */
export function runtimeOn(
  install: Install,
  { devices, wsl }: Devices,
  env: Environment,
): { env: Environment; problems: Problem[]; notChecked: string[] } {
  const rocr = rocrOf(install)
  const has = (mark: RuntimeMark): boolean | null => (rocr ? hasMark(install, rocr, mark) : null)
  const source = rocr ? install.sourceOf(rocr.file.path) : 'ROCr'
  const perNode = Object.keys(env)
    .filter((name) => PER_NODE.test(name) && env[name] !== undefined)
    .sort()
  const ignored = has('override-per-node') === false ? perNode : []
  const unplaced = perNode.filter(
    (name) => !ignored.includes(name) && !devices.some(({ node }) => name.endsWith(`_${node}`)),
  )
  // ROCr makes an agent of a GPU before it hides any, but never learns of one whose render device is closed to it.
  const seen = devices.filter(({ isHidden, index }) => !isHidden || index !== null)
  const old = seen.filter(({ target }) => HAS_OLD_DOORBELL.test(target ?? ''))
  return {
    env: Object.fromEntries(Object.entries(env).filter(([name]) => !ignored.includes(name))),
    problems: [
      ...(wsl && rocr ? wslProblems(install, rocr, wsl === 'here' ? env : null) : []),
      ...(old.length > 0 && has('refuses-old-doorbells') ? [doorbellProblem(source, old, seen)] : []),
      ...ignored.map((name) => ignoredProblem(source, name, env)),
    ],
    notChecked: [
      perNode.length > 0 && has('override-per-node') === null && `Whether the runtime reads ${listed(perNode)}.`,
      unplaced.length > 0 && `${listed(unplaced)}: no GPU is known to be that node. The CPU is node 0.`,
      old.length > 0 && has('refuses-old-doorbells') === null && `Whether the runtime starts with ${namesOf(old)}.`,
      wsl && !rocr && 'Whether the runtime reaches the GPU on WSL, since no ROCr was found.',
    ].filter((line) => typeof line === 'string'),
  }
}

/** A wheel's HIP may load a ROCr of its own, beside the system's. */
function rocrOf({ stack, app, loaded }: Install): Consumer | undefined {
  const user = app ?? loaded.find(({ stem }) => stem === 'libamdhip64')
  return [...(user ? loadOf(stack, user).libraries : []), ...loaded].find(({ stem }) => stem === 'libhsa-runtime64')
}

/** Null where a part of the runtime is absent or unread. libhsakmt is a library of its own, or else built into ROCr. */
function hasMark({ stack }: Install, rocr: Consumer, mark: RuntimeMark): boolean | null {
  const thunk = loadOf(stack, rocr).libraries.find(({ stem }) => stem === 'libhsakmt')
  const parts = rocr.file.needed.some((name) => name.startsWith('libhsakmt')) ? [rocr, thunk] : [rocr]
  const marks = parts.map((part) => (part && isMember(part) ? part.file.runtime?.marks : undefined))
  if (marks.some((each) => each?.includes(mark))) return true
  return marks.includes(undefined) ? null : false
}

function namesOf(devices: Device[]): string {
  return listed(distinct(devices.map(({ name }) => name)))
}

/** https://github.com/ROCm/rocm-systems/issues/8801 */
function doorbellProblem(source: string, old: Device[], all: Device[]): Problem {
  const others = all.filter((device) => !old.includes(device))
  const older = 'Use the ROCr of ROCm 6.4 or older'
  return {
    check: 'old-gpu',
    severity: 'fault',
    message: `${source} refuses ${namesOf(old)}, so ROCm does not start${others.length > 0 ? `, not even for ${namesOf(others)}` : ''}.`,
    details: [
      'This ROCr takes no GPU from before Vega, and hsa_init fails on the first that it meets.',
      ...(others.length > 0 ? ['ROCR_VISIBLE_DEVICES does not help, since it is applied later.'] : []),
    ],
    remedy: others.length > 0 ? `${older}, or take ${namesOf(old)} out or unbind it from amdgpu.` : `${older}.`,
  }
}

function ignoredProblem(source: string, name: string, env: Environment): Problem {
  return {
    check: 'gfx-override',
    severity: 'warning',
    message: `${name}=${env[name]} has no effect: ${source} reads only HSA_OVERRIDE_GFX_VERSION, which is for all GPUs.`,
    details: [],
    remedy: `Unset ${name}. If a GPU needs it, set HSA_OVERRIDE_GFX_VERSION=${env[name]} and hide the others with ROCR_VISIBLE_DEVICES.`,
  }
}
