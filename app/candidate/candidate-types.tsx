import type { ReactNode } from 'react'
import type { CandidateReadiness } from '@/lib/resources'
import { useList } from '../_api/queries'
import { RELEASE, route } from '../_api/routes'
import { Card } from '../_ui/card'
import { Fold } from '../_ui/fold'
import { Loaded } from '../_ui/states'
import { Reach } from '../compare/types/reach'
import { TypeDifference, TypeSummary } from '../compare/types/type-change'
import { lookOf } from '../compare/types/type-changes'

export function CandidateTypes({ candidate }: { candidate: CandidateReadiness }): ReactNode {
  const { snapshot, baseline, id } = candidate
  return (
    <Loaded query={useList(route(`${RELEASE}/candidates/{id}/types`, { path: { ...candidate, id } }))}>
      {(libraries) =>
        libraries.map(({ library, newSoname, changes }, place) => (
          <Card
            key={place}
            title={`Type changes of ${library}`}
            actions={<span className="caption">{changes.length}</span>}
          >
            <div>
              {changes.map((change, at) => (
                <Fold
                  key={at}
                  flush
                  startsOpen={at === 0 && change.breaks}
                  summary={<TypeSummary change={change} look={lookOf(change, newSoname)} />}
                >
                  <TypeDifference change={change} />
                  <Reach reachedBy={change.reachedBy} sides={{ from: baseline ?? snapshot, to: snapshot }} />
                </Fold>
              ))}
            </div>
          </Card>
        ))
      }
    </Loaded>
  )
}
