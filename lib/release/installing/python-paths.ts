// The module that Python takes a package's file for.
import { placementOf } from '../../ecosystems'
import type { Formatted } from '../../ecosystems/ecosystem'
import type { Command } from '../../facts'

const SITE = /^(.*?\/)?(site|dist)-packages\//
const MODULE = /^(.+?)(\/__init__)?\.(pyc?|([^./]+\.)?(so|pyd))$/

export interface ModuleFile {
  file: string
  site: string
  /** As a path without an ending. */
  module: string
  isPackage: boolean
  isExtension: boolean
}

/** The folder of Python's path that a file lies in. pip puts the top of a wheel there. */
export function siteOf(path: string, build: Formatted): string | undefined {
  return placementOf(build).isSitePackages ? '' : SITE.exec(path)?.[0]
}

export function moduleAt(path: string, build: Formatted): ModuleFile | null {
  const site = siteOf(path, build)
  const [, module, start] = (site !== undefined && MODULE.exec(path.slice(site.length))) || []
  return site !== undefined && module
    ? { file: path, site, module, isPackage: start !== undefined, isExtension: /\.(so|pyd)$/.test(path) }
    : null
}

/** Whether the system's or the environment's own Python reads a site, unlike that of a venv or below /opt. */
export function isPublicSite(site: string): boolean {
  return /^((usr\/(local\/)?)?lib(64)?\/python[\d.t]+\/)?(site|dist)-packages\/$/.test(site)
}

export function callOf({ module, callable }: Command): string {
  return `${module}:${callable}`
}
