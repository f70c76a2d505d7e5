import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { compareText, distinct } from '@/lib/collections'
import { libraryKey } from '@/lib/drift/drift'
import { InputError } from '@/lib/errors'
import type { Diagnosis, Problem } from '@/lib/output/doctor'
import type { Consumer, Member } from '@/lib/release/binaries'
import { compilesAtRunTime, isLackingCode, ownCoverage } from '@/lib/release/coverage/coverage'
import { gpuRefusal } from '@/lib/release/coverage/refusals'
import { gpusKnownTo, runtimeOf } from '@/lib/release/coverage/runtime'
import { allCode, targetsOf } from '@/lib/release/gpu-code'
import { loadOf } from '@/lib/release/loading/graph'
import { processorOfVersion } from '@/lib/rocm/gpus/override'
import { RUNTIME_STEMS } from '@/lib/rocm/runtimes'
import { processorOf } from '@/lib/rocm/targets'
import { supportIn } from '@/lib/views/support'
import { listed } from '@/lib/words'
import { hostProblems } from './app'
import { isSameLibrary } from './copies'
import { detourProblems, WHEEL_SHADOWED } from './detours'
import { findingsIn } from './findings'
import type { Devices } from './gpus/device'
import { judgeDevices, seenOverride } from './gpus/judge'
import { kfdDevices, wslDevices } from './gpus/kfd'
import { namedDevices } from './gpus/named'
import { runtimeOn } from './gpus/runtime'
import type { Chain } from './gpus/state'
import { installOn, type Install } from './install'
import { cacheProblems, loadingProblems, redirectProblems } from './loading'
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

/** Whatever else is wrong may be so only of the libraries that took the place of a wheel's own. */
function rankOf({ check, severity }: Problem): number {
  return check === WHEEL_SHADOWED ? -1 : ORDER.indexOf(severity)
}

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
  const overridden = processorOfVersion(env.HSA_OVERRIDE_GFX_VERSION ?? '')
  const asked = devices.devices.flatMap(({ target }) => (target ? (overridden ?? processorOf(target)) : []))
  const install = await installOn(machine, app, asked, env, progress)
  const loading = [
    ...loadingProblems(install),
    ...install.users.flatMap((user) => hostProblems(install.stack, user)),
    ...redirectProblems(install, env),
    ...detourProblems(install.detours),
  ]
  const hasRocm =
    install.loaded.length > 0 ||
    install.users.some((user) => user !== install.app && allCode(user).length > 0) ||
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
  const problems = hasRocm ? found.sort((a, b) => rankOf(a) - rankOf(b)) : reportedProblems(devices)
  const isSetting = (name: string): boolean =>
    GPU_SETTINGS.test(name) || ((roots.length === 0 || machine.imageEnv !== undefined) && SEARCH_SETTINGS.test(name))
  return {
    ...verdictOf({
      hasRocm,
      app: install.app?.name,
      users: install.app ? 0 : install.users.length,
      hasRoots: roots.length > 0,
      unfollowed: install.unfollowed,
      problems,
      gpus: code.gpus,
    }),
    roots: machine.roots.map(({ path }) => path),
    app: app ?? null,
    searched: distinct(install.machine.places.map(({ folder }) => `/${folder}`)),
    settings: Object.fromEntries(
      Object.keys(env)
        .filter(isSetting)
        .sort()
        .flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])),
    ),
    ignored: ignoredIn(ownEnv, roots, machine.imageEnv !== undefined),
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

/** An image has an environment of its own. A variable that only names a root changes nothing. */
function ignoredIn(env: Environment, roots: string[], isImage: boolean): string[] {
  const isRoot = (path: string): boolean => roots.some((root) => resolve(root) === resolve(path))
  const isIgnored = (name: string, value: string): boolean =>
    SEARCH_SETTINGS.test(name) ? name.startsWith('LD_') || !isRoot(value) : isImage && GPU_SETTINGS.test(name)
  return roots.length === 0
    ? []
    : Object.entries(env)
        .flatMap(([name, value]) => (value && isIgnored(name, value) ? name : []))
        .sort()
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
  // Many wheels have a `_C.so`, and those that lack the target are meant.
  const named = (name: string, target?: string): Member[] => {
    const same = members.filter((member) => member.name === name)
    const lacking = same.filter((member) => target && isLackingCode(ownCoverage(stack, member, target).state))
    return lacking.length > 0 ? lacking : same
  }
  return {
    strangerTo(processor) {
      const refusals = hipsIn(stack).map((hip) => gpuRefusal(stack, hip, processor))
      return (refusals.every((each) => each?.runtime.rule === 'unknown-gpu') && refusals[0]) || null
    },
    supportFor: (target) => supportIn(whole, target),
    targetsOf: (name, target) => targetsOf(named(name, target).flatMap(allCode)),
    sourceOf: (name, target) => sourceOf(named(name, target)[0]?.file.path ?? name),
    pathOf: (key) => `/${members.find((member) => libraryKey(member) === key)?.file.path}`,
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

function hipsIn({ members }: Install['stack']): Member[] {
  return members.filter(({ stem }) => stem === RUNTIME_STEMS.hip)
}

/** A GPU is held against the runtimes of the binaries with GPU code, or against all where there are none. */
function knowsItsGpus(stack: Install['stack']): boolean {
  const holders = stack.consumers.filter((each) => allCode(each).length > 0)
  const runtimes = (holders.length > 0 ? holders : hipsIn(stack)).map((each) => runtimeOf(stack, each))
  const parts = runtimes.flatMap(({ hip, rocr }) => [hip, rocr])
  return parts.length > 0 && parts.every((part) => part && gpusKnownTo(part).value)
}

function filesIn(
  { stack, app, users, loaded, copies, misses, damaged, describe }: Install,
  unloadable: string[],
): Pick<Diagnosis, 'binaries' | 'libraries' | 'otherCopies'> {
  const stopped = new Set([...misses.flatMap(({ chain }) => chain.map(({ name }) => name)), ...unloadable])
  const described = (library: Consumer): Diagnosis['libraries'][number] => ({
    ...describe(library.name, library.file.path),
    loads: ![library, ...loadOf(stack, library).libraries].some(({ name }) => stopped.has(name)),
    targets: targetsOf(allCode(library)),
  })
  const sorted = (some: Consumer[]): Diagnosis['libraries'] =>
    some.map(described).sort((a, b) => compareText(a.path.toLowerCase(), b.path.toLowerCase()))
  const otherCopies = copies.flatMap((copy) => {
    const { name, item } = copy
    if (damaged.has(item.path) || loaded.some(({ file }) => file.path === item.path)) return []
    const winner = loaded.find((each) => isSameLibrary({ name: each.name, architecture: each.file.architecture }, copy))
    return winner || !app ? { ...describe(name, item.path), shadowedBy: winner ? `/${winner.file.path}` : null } : []
  })
  return { binaries: sorted(app ? [] : users), libraries: sorted(loaded), otherCopies }
}
