// The modules that lie in the folder of one Python, or are compiled for it, while their package runs with another.
import { distinct, groupBy, oncePerText } from '../../collections'
import { ecosystemOf } from '../../ecosystems'
import { admitsSeries, rangeIn } from '../../ecosystems/ranges'
import type { Command } from '../../facts'
import type { AttributedBuild } from '../attribution'
import type { Stack } from '../stack'
import { filesImportedBy, modulesOf } from './python-modules'
import { isPublicSite, type ModuleFile } from './python-paths'

/** The packages whose version is that of the default Python. */
const DEFAULT_PYTHON = /^(c?python|python3|python_abi)(\((x86|aarch|ppc|riscv)-64\))?$/
/** RPM's name for any of the Pythons that can be installed side by side. */
const ANY_PYTHON = 'python(abi)'

function seriesIn(text: string, pattern: RegExp): string[] {
  const minor = pattern.exec(text)?.[1]
  return minor ? [`3.${minor}`] : []
}

/** The versions that its folder and its name ask for: none, one, or two that no Python is at once. */
export function seriesOf({ file, site }: ModuleFile): string[] {
  return distinct([...seriesIn(site, /python3\.(\d+)t?\/[^/]+\/$/), ...seriesIn(file, /\.cpython-3(\d+)[^/.]*\.so$/)])
}

function allows(build: AttributedBuild, series: string): boolean {
  const ecosystem = ecosystemOf(build)
  const { dependencies } = build.manifest
  const names = dependencies.flatMap(ecosystem.relations.namesIn)
  if (names.some((name) => seriesIn(name, /python3\.?(\d+)/)[0] === series)) return true
  const byName = groupBy(dependencies, (relation) => rangeIn(ecosystem, relation)?.name ?? '')
  const sideBySide = byName.get(ANY_PYTHON)
  if (sideBySide) return sideBySide.some((relation) => admitsSeries(ecosystem, [relation], series))
  return [...byName].every(([name, ranges]) => !DEFAULT_PYTHON.test(name) || admitsSeries(ecosystem, ranges, series))
}

/** A package may have its modules for several Pythons, and each extension must be there for one that it allows. */
export function modulesForOtherPython(build: AttributedBuild): ModuleFile[] {
  const { files } = modulesOf(build)
  const isAllowed = oncePerText((series) => allows(build, series))
  const fits = (file: ModuleFile): boolean => {
    const [series, other] = seriesOf(file)
    return !other && (!series || isAllowed(series))
  }
  const inPublic = [...files.values()].flat().filter(({ site }) => isPublicSite(site))
  const byTop = groupBy(inPublic, ({ module }) => module.replace(/\/.*/, ''))
  return [...byTop.values()].flatMap((same) =>
    same.some(fits) ? same.filter(({ module, isExtension }) => isExtension && !files.get(module)?.some(fits)) : same[0],
  )
}

/** The Python that a command's first line names, if its module is only there for others. */
export function otherPythonOf(stack: Stack, build: AttributedBuild, command: Command): string | undefined {
  const { references = [], scripts } = build.installation ?? {}
  const interpreter =
    references.find(({ file, role }) => file === command.file && role === 'interpreter')?.path ??
    scripts?.interpreters.find(({ file }) => file === command.file)?.name
  const [series] = seriesIn(interpreter ?? '', /python3\.(\d+)$/)
  const files = series ? filesImportedBy(stack, build, command) : []
  return files[0] && files.every((file) => seriesOf(file).some((each) => each !== series)) ? series : undefined
}
