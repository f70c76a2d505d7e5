import { apt } from './apt'
import { conda } from './conda'
import { eopkg } from './eopkg'
import { folder } from './folder'
import { git } from './git'
import { pacman } from './pacman'
import { rpmMd } from './rpm-md'
import { url } from './url'

export const SOURCE_TYPES = [apt, rpmMd, conda, pacman, eopkg, git, folder, url] as const
