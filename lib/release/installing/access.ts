// Owners and modes as they land on a machine.
import { oncePer } from '../../collections'
import { placementOf } from '../../ecosystems'
import type { Access } from '../../facts'
import type { AttributedBuild } from '../attribution'

/** Every system has these already, and dpkg and pacman leave an existing folder's owner and mode alone. */
const SYSTEM_FOLDER =
  /^(opt|etc|var|tmp|(usr|usr\/local|(usr\/)?(s?bin|lib(32|64|exec)?(\/\w+-linux-\w+)?)|usr\/(include|share(\/(doc|man(\/man\d)?))?)))$/

/** Accounts that base systems have under these names, whatever their numbers. */
const SYSTEM_ACCOUNT =
  /^(root|bin|daemon|adm|sys|lp|mail|man|games|nobody|nogroup|tty|disk|kmem|wheel|staff|users|utmp|audio|video|render|kvm|input|www-data)$/

/** Debian Policy 9.2.2 gives these numbers one meaning on every machine. */
function isFixed(id: number): boolean {
  return id < 100 || id === 65534 || (id >= 60000 && id < 65000)
}

/** The owner or group that is the builder's, and means someone else or nobody on the user's machine. */
export function strangerIn(build: AttributedBuild, { user, group, uid, gid }: Access): string | null {
  const isKnown = (name: string, id: number | null): boolean =>
    (id !== null && isFixed(id)) ||
    ((id === null || !placementOf(build).ownsByNumber) &&
      (SYSTEM_ACCOUNT.test(name) || Boolean(build.installation?.metadata?.accounts.includes(name))))
  if (!isKnown(user, uid)) return uid === null ? `user ${user}` : `uid ${uid}`
  return isKnown(group, gid) ? null : gid === null ? `group ${group}` : `gid ${gid}`
}

/** Each path with an unusual owner or mode that takes effect. */
export const accessIn = oncePer((build: AttributedBuild): { path: string; access: Access }[] =>
  (build.installation?.metadata?.access ?? []).flatMap((access) =>
    access.paths
      .filter((path) => placementOf(build).resetsFolders || !(access.isFolder && SYSTEM_FOLDER.test(path)))
      .map((path) => ({ path, access })),
  ),
)

export function modeText({ mode }: Access): string {
  return mode.toString(8).padStart(4, '0')
}
