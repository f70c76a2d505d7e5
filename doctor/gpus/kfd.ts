// The files are written by `node_show` in the kernel's amdkfd/kfd_topology.c, and read by libhsakmt's topology.c.
import { accessSync, constants, existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findGpus } from '@/lib/rocm/gpus'
import { CAUSES } from '@/lib/rocm/gpus/no-gpu'
import { processorOfVersion } from '@/lib/rocm/gpus/override'
import type { Problem } from '@/lib/output/doctor'
import type { Environment } from '../places'
import { deviceName, type Device, type Devices } from './device'
import { visibleAmong } from './visible'

const NODES = ['devices/virtual/kfd/kfd/topology/nodes', 'class/kfd/kfd/topology/nodes']
const HSA_CAP_SRAM_EDCSUPPORTED = 0x04000000
/** The processors with both modes. They run with xnack off unless HSA_XNACK turns it on. */
const HAS_MODES = /^gfx9(06|08|0a|[45].)$/

type Properties = Map<string, string>

/** The GPUs as ROCr would list them. `/dev` lies beside `sysfs`, and is not checked where a copy of sysfs has none. */
export function kfdDevices(sysfs: string, env: Environment): Devices {
  const folder = NODES.map((path) => join(sysfs, path)).find((path) => existsSync(path))
  const nodes = folder ? namesIn(folder).filter((name) => /^\d+$/.test(name)) : []
  const read = nodes
    .sort((a, b) => Number(a) - Number(b))
    .map((name) => ({ name, properties: propertiesOf(join(folder ?? '', name)) }))
  const notChecked = read.flatMap(({ name, properties }) =>
    properties ? [] : `KFD node ${name}, which cannot be read. A container or a cgroup may withhold that GPU.`,
  )
  const dev = join(sysfs, '..', 'dev')
  const refusal = (name: string): string | null => (existsSync(dev) ? refusalOf(join(dev, name)) : null)
  const all = read.flatMap(({ properties }) => properties ?? [])
  const isGpu = (node: Properties): boolean => Number(node.get('simd_count')) > 0
  const renderNode = (node: Properties): string => `dri/renderD${node.get('drm_render_minor')}`
  // libhsakmt leaves out a node whose render device it cannot open, and numbers the rest.
  const usable = all.filter((node) => !isGpu(node) || !node.has('drm_render_minor') || !refusal(renderNode(node)))
  const gpus = usable.filter(isGpu)
  const visible = visibleAmong(
    gpus.map((node) => node.get('unique_id') ?? '0'),
    env.ROCR_VISIBLE_DEVICES,
  )
  const devices = all.filter(isGpu).map((node): Device => {
    const index = gpus.indexOf(node)
    const isHidden = gpus.length > 0 && !visible.includes(index)
    return {
      ...identityOf(node, env),
      index: index < 0 ? null : index,
      node: index < 0 ? null : usable.indexOf(node),
      isHidden,
    }
  })
  const [first] = all.filter(isGpu)
  if (!first) return { devices, notChecked, problems: notChecked.length > 0 ? [] : driverProblems(sysfs) }
  const needed = ['kfd', ...(gpus.length === 0 ? [renderNode(first)] : [])]
  const problems = needed.flatMap((name) => accessProblem(name, refusal(name)))
  if (gpus.length > 0 && visible.length === 0) problems.push(allHidden(env))
  return { devices, problems, notChecked }
}

/** Null on any other system. WSL has no KFD, so nothing lists its GPUs. */
export function wslDevices(sysfs: string): Devices | null {
  const refusal = refusalOf(join(sysfs, '../dev/dxg'))
  const kernel = attempt(() => readFileSync(join(sysfs, '../proc/sys/kernel/osrelease'), 'utf8')) ?? ''
  if (refusal === 'absent' && !/microsoft/i.test(kernel)) return null
  const problems = accessProblem('dxg', refusal).map((problem) => ({
    ...problem,
    remedy: "Use WSL 2 with AMD's Windows driver, and start a container with --device /dev/dxg.",
  }))
  return { devices: [], problems, notChecked: [], wsl: 'here' }
}

function namesIn(folder: string): string[] {
  return attempt(() => readdirSync(folder)) ?? []
}

/** The kernel answers EPERM for a GPU that the process may not use, and other errors for one that is being reset. */
function attempt<T>(read: () => T): T | null {
  try {
    return read()
  } catch {
    return null
  }
}

function propertiesOf(node: string): Properties | null {
  const text = attempt(() => readFileSync(join(node, 'properties'), 'utf8')) ?? ''
  const properties = new Map([...text.matchAll(/(\w+) (\d+)\s*$/gm)].map(([, name = '', value = '']) => [name, value]))
  return properties.has('simd_count') ? properties : null
}

/** The version is decimal, with two digits each for the minor version and the stepping. Without it, the PCI ID tells. */
function identityOf(node: Properties, env: Environment): Pick<Device, 'target' | 'name'> {
  const version = Number(node.get('gfx_target_version') ?? 0)
  const id = `1002:${Number(node.get('device_id') ?? 0)
    .toString(16)
    .padStart(4, '0')}`
  const byId = version === 0 ? findGpus(id) : []
  const processor =
    processorOfVersion([version / 10000, (version / 100) % 100, version % 100].map(Math.floor).join('.')) ??
    (byId.length === 1 ? byId[0]?.processor : null)
  if (!processor) return { target: null, name: `PCI device ${id}` }
  const sramecc = Number(node.get('capability')) & HSA_CAP_SRAM_EDCSUPPORTED ? '+' : '-'
  const mode = HAS_MODES.test(processor) ? `:sramecc${sramecc}:xnack${env.HSA_XNACK === '1' ? '+' : '-'}` : ''
  return { target: processor + mode, name: deviceName(processor + mode) }
}

function refusalOf(device: string): 'absent' | 'denied' | null {
  if (!existsSync(device)) return 'absent'
  return attempt(() => accessSync(device, constants.R_OK | constants.W_OK)) === null ? 'denied' : null
}

function accessProblem(name: string, refusal: string | null): Problem[] {
  if (!refusal) return []
  const isAbsent = refusal === 'absent'
  return [
    {
      check: 'device-access',
      severity: 'fault',
      message: `${isAbsent ? `There is no /dev/${name}` : `You may not open /dev/${name}`}, so ROCm sees no GPU.`,
      details: [],
      remedy: isAbsent
        ? 'Start the container with --device /dev/kfd --device /dev/dri, or outside a container run sudo modprobe amdgpu.'
        : CAUSES.groups.remedy,
    },
  ]
}

function allHidden(env: Environment): Problem {
  return {
    check: 'gpus-hidden',
    severity: 'fault',
    message: `ROCR_VISIBLE_DEVICES is "${env.ROCR_VISIBLE_DEVICES}", which hides every GPU from ROCm.`,
    details: [],
    remedy: 'Unset ROCR_VISIBLE_DEVICES, or set it to 0 for the first GPU.',
  }
}

/** An AMD GPU on the PCI bus that KFD does not list. Class 03 is a display controller, and 12 an accelerator. */
function driverProblems(sysfs: string): Problem[] {
  const bus = join(sysfs, 'bus/pci/devices')
  return namesIn(bus).flatMap((slot): Problem[] => {
    const field = (name: string): string => attempt(() => readFileSync(join(bus, slot, name), 'utf8').trim()) ?? ''
    if (field('vendor') !== '0x1002' || !/^0x(03|12)/.test(field('class'))) return []
    return [
      {
        check: 'driver-missing',
        severity: 'fault',
        message: `The kernel's compute driver (KFD) does not list the AMD GPU at ${slot}, 1002:${field('device').slice(2)}.`,
        details: [],
        remedy: CAUSES.driver.remedy,
      },
    ]
  })
}
