import type { ReactNode } from 'react'
import { processorOf } from '@/lib/rocm/targets'
import type { Library, PackageDetail } from '@/lib/resources'
import { counted, figure } from '@/lib/words'
import type { Scope } from '../_api/paths'
import { Badge, type Look } from '../_ui/badge'
import { Card } from '../_ui/card'
import { Facts } from '../_ui/facts'
import { FirstFew } from '../_ui/first-few'
import { Fold } from '../_ui/fold'
import { size, versionList } from '../_ui/format'
import { Link } from '../_ui/link'
import { Empty } from '../_ui/states'
import { Table, type Column } from '../_ui/table'
import { chips } from '../_ui/text'
import { gpuUrl, packageUrl } from '../_ui/urls'
import { Loads, MissBadge } from './loads'

const NEED_LOOKS: Record<string, Look> = {
  'other-version': { label: 'only at another version', tone: 'bad' },
  'not-ingested': { label: 'not ingested', tone: 'plain', icon: 'question' },
}

type Code = Library['looseTargets'][number]

function compressionOf({ codeObjectVersions, compressedBundleVersions }: Code): string {
  if (compressedBundleVersions.length > 0) return versionList(compressedBundleVersions)
  return codeObjectVersions.length > 0 ? 'no' : 'unknown'
}

const CODE_COLUMNS: Column<Code>[] = [
  { name: 'Target', cell: ({ id }) => <Link href={gpuUrl(processorOf(id))}>{id}</Link> },
  { name: 'Kernels', numeric: true, cell: ({ kernels }) => figure(kernels) },
  { name: 'Code objects', numeric: true, cell: ({ codeObjects }) => figure(codeObjects) },
  { name: 'Version', cell: ({ codeObjectVersions }) => versionList(codeObjectVersions) || 'unknown' },
  { name: 'Compressed bundle', cell: compressionOf },
  { name: 'Size', numeric: true, cell: ({ bytes }) => (bytes === null ? 'unknown' : size(bytes)) },
]

function summaryOf(name: string, loads: Library['loads']): ReactNode {
  return (
    <>
      <code className="mr-2 font-semibold">{name}</code> <MissBadge loads={loads} />
    </>
  )
}

export function Contents({ detail, scope }: { detail: PackageDetail; scope: Scope }): ReactNode {
  const { libraries, looseTargets, programs } = detail
  return (
    <>
      <Card title="Libraries">
        <div>
          {libraries.map((library) => (
            <Fold key={library.key} startsOpen={libraries.length <= 2} summary={summaryOf(library.name, library.loads)}>
              <LibraryFacts library={library} scope={scope} />
            </Fold>
          ))}
        </div>
        {libraries.length === 0 && <Empty title="The package holds no shared library" />}
      </Card>
      {looseTargets.length > 0 && (
        <Card title="GPU code in side files" note={counted(detail.sideFiles, 'file')}>
          <Table label="Side files per target" rows={looseTargets} columns={CODE_COLUMNS} />
        </Card>
      )}
      {programs.length > 0 && (
        <Card title="Programs">
          <FirstFew items={programs} count={8}>
            {(shown) => (
              <div>
                {shown.map(({ path, needed, loads }) => (
                  <Fold key={path} startsOpen={programs.length <= 2} summary={summaryOf(path, loads)}>
                    {loads ? (
                      <Loads of={path} loads={loads} scope={scope} />
                    ) : (
                      <Facts facts={{ Needs: chips(needed) }} />
                    )}
                  </Fold>
                ))}
              </div>
            )}
          </FirstFew>
        </Card>
      )}
    </>
  )
}

function LibraryFacts({ library, scope }: { library: Library; scope: Scope }): ReactNode {
  const { needs, loads, targets, exports } = library
  const stackNeeds = needs
    .filter(({ status }) => status !== 'external')
    .map((need) => {
      const look = NEED_LOOKS[need.status]
      return (
        <p key={need.name}>
          <code>{need.name}</code> {need.package && <Link href={packageUrl(scope, need.package)}>{need.package}</Link>}{' '}
          {look && <Badge {...look} />}
        </p>
      )
    })
  return (
    <>
      <Facts
        facts={{
          Path: <code>{library.path}</code>,
          Size: library.bytes !== null && size(library.bytes),
          Symbols: `${exports === null ? 'Exports not known' : counted(exports, 'export')}, ${counted(library.imports, 'import')}`,
          Needs: !loads && stackNeeds.length > 0 && stackNeeds,
          External: !loads && chips(needs.flatMap(({ name, status }) => (status === 'external' ? name : []))),
          RUNPATH: chips(library.runpath?.map((folder) => folder || '(empty)') ?? []),
          Stack: library.execStack && <Badge tone="bad" label="executable" />,
          'GPU code': targets ? targets.length === 0 && 'None in the library itself' : 'Not known from this evidence',
        }}
      />
      {loads && <Loads of={library.name} loads={loads} scope={scope} />}
      {targets && targets.length > 0 && (
        <div className="panel">
          <Table label={`GPU code of ${library.name}`} rows={targets} columns={CODE_COLUMNS} />
        </div>
      )}
    </>
  )
}
