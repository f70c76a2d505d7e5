import { existsSync } from 'node:fs'
import { compareText, distinct } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import type { Diagnosis, Problem } from '@/lib/output/doctor'
import type { Member } from '@/lib/release/binaries'
import { compilesAtRunTime } from '@/lib/release/coverage/coverage'
import { gpusKnownTo, runtimeOf } from '@/lib/release/coverage/runtime'
import { allCode, targetsOf } from '@/lib/release/gpu-code'
import { loadOf } from '@/lib/release/loading/graph'
import { supportIn } from '@/lib/views/support'
import { listed } from '@/lib/words'
import { hostProblems } from './app'
import { isSameLibrary } from './copies'
import { findingsIn } from './findings'
import type { Devices } from './gpus/device'
import { judgeDevices, seenOverride } from './gpus/judge'
import { kfdDevices, wslDevices } from './gpus/kfd'
import { namedDevices } from './gpus/named'
import { runtimeOn } from './gpus/runtime'
import type { Chain } from './gpus/state'
import { installOn, type Install } from './install'
import { cacheProblems, loadingProblems } from './loading'
import { isRocmLibrary } from './names'
import { liveMachine, machineAt, type Environment } from './places'
import { verdictOf } from './verdict'

export interface Question {
  /** None for this machine. */
  roots: string[]
  /** Names, targets or pasted reports. None for the kernel's GPUs. */
  gpus: string[]
  app?: string | undefined
  env: Environment
  progress?(message: string): void
}

const SEARCH_SETTINGS = /^(LD_LIBRARY_PATH|LD_PRELOAD|ROCM_PATH|CONDA_PREFIX|VIRTUAL_ENV)$/
const GPU_SETTINGS =
  /^(HSA_OVERRIDE_GFX_VERSION(_\d+)?|HSA_XNACK|HSA_ENABLE_DXG_DETECTION|(ROCR|HIP|CUDA)_VISIBLE_DEVICES|\w+_TENSILE_LIBPATH)$/
const UNFOLLOWED_SETTINGS: Record<string, string> = {
  LD_PRELOAD: 'The libraries in LD_PRELOAD, which can replace those that were checked.',
  HIP_VISIBLE_DEVICES: 'Which GPUs HIP_VISIBLE_DEVICES hides from HIP.',
}
const ORDER: Problem['severity'][] = ['fault', 'gap', 'warning']

export async function diagnose({
  roots,
  gpus: named,
  app,
  env: ownEnv,
  progress = () => undefined,
}: Question): Promise<Diagnosis> {
  const devices = devicesFor(named, roots, ownEnv)
  const machine = roots.length > 0 ? await machineAt(roots, progress) : liveMachine(ownEnv)
  const env = machine.imageEnv ?? ownEnv
  const install = await installOn(machine, app, env, progress)
  const loading = [...loadingProblems(install), ...hostProblems(install)]
  const hasRocm =
    install.loaded.length > 0 ||
    // An application's way to ROCm may lead through the library that is missing.
    (install.app !== undefined && install.misses.length > 0) ||
    [...install.misses.map(({ name }) => name), ...install.damaged.keys(), ...install.dangling].some(isRocmLibrary)
  const runtime = runtimeOn(install, devices, env)
  const code = judgeDevices(hasRocm ? devices.devices : [], chainOf(install), runtime.env)
  const findings = findingsIn(
    install,
    code.gpus.flatMap(({ runsAs }) => runsAs ?? []),
  )
  const found = [
    ...runtime.problems,
    ...devices.problems,
    ...loading,
    ...findings.problems,
    ...code.problems,
    ...cacheProblems(install),
  ]
  const problems = hasRocm
    ? found.sort((a, b) => ORDER.indexOf(a.severity) - ORDER.indexOf(b.severity))
    : reportedProblems(devices)
  const isSetting = (name: string): boolean =>
    GPU_SETTINGS.test(name) || ((roots.length === 0 || machine.imageEnv !== undefined) && SEARCH_SETTINGS.test(name))
  return {
    ...verdictOf({
      hasRocm,
      app: install.app?.name,
      hasRoots: roots.length > 0,
      unfollowed: install.unfollowed,
      problems,
      gpus: code.gpus,
    }),
    roots: machine.roots.map(({ path }) => path),
    app: app ?? null,
    searched: distinct(machine.places.map(({ folder }) => `/${folder}`)),
    settings: Object.fromEntries(
      Object.keys(env)
        .filter(isSetting)
        .sort()
        .flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])),
    ),
    gpus: code.gpus,
    problems,
    ...filesIn(install, findings.unloadable),
    notChecked: [
      ...(hasRocm
        ? [...gpuDoubts(install, devices), ...runtime.notChecked, ...code.notChecked, ...findings.notChecked]
        : []),
      ...install.notChecked,
      ...Object.entries(UNFOLLOWED_SETTINGS).flatMap(([name, words]) => (env[name] && isSetting(name) ? words : [])),
    ],
  }
}

function devicesFor(named: string[], roots: string[], env: Environment): Devices {
  const given = named.length > 0 ? namedDevices(named) : null
  if (given && roots.length > 0) return given
  const sysfs = env.ROCM_HEALTH_SYSFS || '/sys'
  if (env.ROCM_HEALTH_SYSFS && !existsSync(sysfs))
    throw new InputError(`ROCM_HEALTH_SYSFS: there is no folder ${sysfs}`)
  const wsl = wslDevices(sysfs)
  if (!given) return wsl ?? kfdDevices(sysfs, env)
  return wsl ? { ...given, wsl: 'here', problems: [...wsl.problems, ...given.problems] } : given
}

/** What a pasted rocminfo shows holds on its own machine, whether or not there is a ROCm on this one. */
function reportedProblems({ devices, problems }: Devices): Problem[] {
  return [...problems.filter(({ check }) => check === 'no-gpu'), ...devices.flatMap(seenOverride)]
}

/** An application and its own libraries are links of the chain like ROCm's. */
function chainOf({ stack, sourceOf }: Install): Chain {
  const members = stack.consumers as Member[]
  const whole = { ...stack, members }
  const named = (name: string): Member[] => members.filter((member) => member.name === name)
  return {
    supportFor: (target) => supportIn(whole, target),
    targetsOf: (name) => targetsOf(named(name).flatMap(allCode)),
    sourceOf: (name) => sourceOf(named(name)[0]?.file.path ?? name),
  }
}

function gpuDoubts({ stack, app }: Install, { devices, notChecked, wsl }: Devices): string[] {
  const unlisted =
    wsl === 'here'
      ? 'Code for a GPU, since WSL does not list them. Run rocminfo | rocm-health doctor --gpu -, or name one with --gpu.'
      : 'Code for a GPU, since no AMD GPU was found. Name one with --gpu.'
  const compilers = distinct(stack.members.filter(compilesAtRunTime).map(({ name }) => name))
  return [
    ...(devices.length === 0 ? [unlisted] : []),
    ...notChecked,
    ...(devices.length > 0 && !knowsItsGpus(stack)
      ? ['Whether this version of the runtime knows the GPU, which rocminfo shows.']
      : []),
    ...(compilers.length > 0 ? [`Kernels that are compiled at run time, by ${listed(compilers)}.`] : []),
    ...(app?.file.opens?.length === 0 || !app
      ? []
      : [`Plug-ins that ${app.name} opens at run time. Give each to --app.`]),
  ]
}

/** A GPU is held against the runtime only on behalf of a binary with GPU code. */
function knowsItsGpus(stack: Install['stack']): boolean {
  const runtimes = stack.consumers.flatMap((each) => (allCode(each).length > 0 ? runtimeOf(stack, each) : []))
  const parts = runtimes.flatMap(({ hip, rocr }) => [hip, rocr])
  return parts.length > 0 && parts.every((part) => part && gpusKnownTo(part).value)
}

function filesIn(
  { stack, app, loaded, copies, misses, damaged, describe }: Install,
  unloadable: string[],
): Pick<Diagnosis, 'libraries' | 'otherCopies'> {
  const stopped = new Set([...misses.flatMap(({ chain }) => chain.map(({ name }) => name)), ...unloadable])
  const libraries = loaded.map((library) => ({
    ...describe(library.name, library.file.path),
    loads: ![library, ...loadOf(stack, library).libraries].some(({ name }) => stopped.has(name)),
    targets: targetsOf(allCode(library)),
  }))
  const otherCopies = copies.flatMap((copy) => {
    const { name, item } = copy
    if (damaged.has(item.path) || loaded.some(({ file }) => file.path === item.path)) return []
    const winner = loaded.find((each) => isSameLibrary({ name: each.name, architecture: each.file.architecture }, copy))
    return winner || !app ? { ...describe(name, item.path), shadowedBy: winner ? `/${winner.file.path}` : null } : []
  })
  return { libraries: libraries.sort((a, b) => compareText(a.path.toLowerCase(), b.path.toLowerCase())), otherCopies }
}
