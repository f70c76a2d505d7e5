import type { ReactNode } from 'react'
import type { PackageDetail, PackageFile } from '@/lib/resources'
import { counted } from '@/lib/words'
import { RELEASE, route } from '../_api/routes'
import { Badge, type Look } from '../_ui/badge'
import { Card } from '../_ui/card'
import { Select, TextFilter } from '../_ui/fields'
import { size } from '../_ui/format'
import { Empty, NoMatch } from '../_ui/states'
import { useSettled } from '../_ui/use-settled'
import { useUrlState } from '../_ui/use-url-state'
import { ServerList } from '../_ui/virtual-list'

const KINDS = [
  ['file', 'Regular files'],
  ['executable', 'Executables'],
  ['link', 'Links'],
  ['dangling', 'Dangling links'],
  ['folder', 'Empty folders'],
] as const

const TARGET_LOOKS: Record<string, Look> = {
  absent: { label: 'dangling', tone: 'bad', icon: 'cross', title: 'No package of the release holds its target' },
  unknown: {
    label: 'not checked',
    tone: 'plain',
    icon: 'question',
    title: 'A package that was not read may hold its target',
  },
  outside: { label: 'outside', tone: 'plain', title: 'Its target is left to the rest of the system, or to a script' },
}

export function Files({ detail }: { detail: PackageDetail }): ReactNode {
  const [{ file, kind }, set] = useUrlState('file', 'kind')
  const q = useSettled(file)
  const { files, snapshot, name, architecture } = detail
  if (!files) {
    return (
      <Card title="Files">
        <Empty title="The files of this package are not known">
          {detail.evidence === 'measured'
            ? 'It was scanned before files were recorded. A new scan lists them.'
            : 'It is known only from a report, which lists none for this version.'}
        </Empty>
      </Card>
    )
  }
  const query = { snapshot: snapshot.id, architecture, q, kind: kind as (typeof KINDS)[number][0] }
  const counts =
    detail.evidence !== 'measured'
      ? `Its manifest lists ${counted(files.count, 'path')}, and does not say which are links.`
      : `It installs ${counted(files.count, 'path')}, with ${counted(files.links, 'link')} among them.`
  return (
    <Card title="Files" note={counts}>
      <div className="space-y-3 p-4">
        <div className="toolbar">
          <TextFilter
            label="Find a file"
            placeholder="Part of a path"
            value={file}
            onChange={(file) => set({ file })}
          />
          {detail.evidence === 'measured' && (
            <Select label="Kind" any="All kinds" value={kind} options={[...KINDS]} onChange={(kind) => set({ kind })} />
          )}
        </div>
        <ServerList
          label="Paths"
          route={route(`${RELEASE}/packages/{name}/files`, { path: { ...snapshot, name }, query })}
          empty={<NoMatch what="files" filters={{ q, kind }} onChange={() => set({ file: '', kind: '' })} />}
        >
          {(each) => <FileRow file={each} />}
        </ServerList>
      </div>
    </Card>
  )
}

function FileRow({ file: { path, kind, bytes, executable, target, targetState } }: { file: PackageFile }): ReactNode {
  const nameStart = path.lastIndexOf('/') + 1
  const look = TARGET_LOOKS[targetState ?? '']
  return (
    <div className="flex items-center gap-3">
      <code className="min-w-0 flex-1 wrap-anywhere">
        <span className="text-muted">{path.slice(0, nameStart)}</span>
        {path.slice(nameStart)}
        {target !== null && <span className={targetState === 'absent' ? 'text-bad' : 'text-muted'}> → {target}</span>}
      </code>
      {look && <Badge {...look} />}
      {executable && <Badge tone="accent" label="executable" />}
      <span className="w-14 shrink-0 text-right text-xs text-muted tabular-nums">
        {bytes === null ? kind : size(bytes)}
      </span>
    </div>
  )
}
