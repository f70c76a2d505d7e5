import { posix } from 'node:path'
import { sha256 } from '@/ingest/formats/inputs'
import { located } from '@/ingest/located'
import { isRocmPackage } from '@/lib/rocm/components'
import type { Build } from '@/lib/facts'
import { reportedBuild } from '@/lib/facts/reported'
import { distinct } from '@/lib/collections'
import { InputError } from '@/lib/errors'
import type { ScanContext } from '../format'
import { solusBuild } from '../solus/build'
import { PACKAGE_YML, type Documents } from '../solus/documents'
import { applyChange, type Draft } from './apply'
import { findBase, noBaseError, packageNames } from './base'
import { checkIntact, type Change, type Place } from './changes'

/** The builds that would result from a patch: one for each package that it adds, updates or removes. */
export async function patchedBuilds(changes: Change[], context: ScanContext): Promise<Build[]> {
  changes.forEach(({ diff }) => checkIntact(diff))
  const folders = distinct(changes.flatMap(({ from, to }) => [from?.folder ?? [], to?.folder ?? []].flat()))
  const bases = new Map<string, Build>()
  const drafts = new Map<string, Draft>()
  const passedOver: string[] = []
  for (const folder of folders) {
    if (!isNewPackage(folder, changes)) {
      const names = packageNames(folder, changes)
      const base = await findBase(names, context)
      if (!base) {
        // A pull request to the monorepo may also rebuild packages that are no part of ROCm.
        if (names.length === 0 || names.some((name) => isRocmPackage(name))) throw noBaseError(names)
        passedOver.push(names[0] as string)
        continue
      }
      bases.set(folder, base)
    }
    const documents = bases.get(folder)?.documents.items() ?? []
    drafts.set(folder, new Map(documents.map(({ name, text }) => [name, text])))
  }
  if (drafts.size === 0) throw noBaseError(passedOver)

  for (const change of changes) {
    const { folder, name } = (change.to ?? change.from) as Place
    if (drafts.has(folder)) await located(posix.join(folder, name), async () => applyChange(change, drafts))
  }
  const builds: Build[] = []
  for (const [folder, draft] of drafts) {
    const base = bases.get(folder)
    if (draft.has(PACKAGE_YML) || (draft.size > 0 && !deletesRecipe(folder, changes))) {
      builds.push(await (folder === '.' ? draftBuild(draft) : located(folder, () => draftBuild(draft))))
    } else if (base) {
      builds.push(removed(base))
    }
  }
  if (builds.length === 0) throw new InputError('adds a package and removes it again')
  const remarks = passedOver.map((name) => `The patch also updates ${name}, of which there is no build to apply it to.`)
  return builds.map((build, index) => withRemarks(build, index === 0 ? remarks : []))
}

function isRecipe(place: Place | null, folder: string): boolean {
  return place?.folder === folder && place.name === PACKAGE_YML
}

/** In a series of commits, the first change to package.yml decides. */
function isNewPackage(folder: string, changes: Change[]): boolean {
  const first = changes.find(({ from, to }) => isRecipe(from, folder) || isRecipe(to, folder))
  return first !== undefined && !isRecipe(first.from, folder)
}

function deletesRecipe(folder: string, changes: Change[]): boolean {
  return changes.some(({ from, to }) => isRecipe(from, folder) && !isRecipe(to, folder))
}

async function draftBuild(draft: Draft): Promise<Build> {
  const documents: Documents = new Map()
  const remarks: string[] = []
  for (const [name, text] of draft) {
    if (text !== null) documents.set(name, text)
    else remarks.push(`The patch changes ${name} without holding its content. Make it with "git diff --binary".`)
  }
  return withRemarks(await solusBuild(documents), remarks)
}

/** A removed package stands as an empty build, so that what needed its libraries is seen to break. */
function removed({ id, name, version, architecture, format }: Build): Build {
  const empty = reportedBuild({ id, name, version, architecture, format })
  return withRemarks(empty, [`The patch removes ${name}, which is judged as a package with nothing in it.`])
}

/** Builds of one ID must have the same facts, and remarks are among them. */
function withRemarks(build: Build, remarks: string[]): Build {
  if (remarks.length === 0) return build
  const id = sha256([build.id, ...remarks].join('\n'))
  return { ...build, id, unchecked: [...build.unchecked, ...remarks] }
}
