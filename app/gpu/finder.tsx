import { useState, type ReactNode } from 'react'
import { findGpus, KNOWN_GPUS } from '@/lib/rocm/gpus'
import { FinderBox } from '../_gpus/finder-box'
import { GpuTiles } from '../_gpus/gpu-tiles'
import { Page } from '../_ui/page'
import { inPlace, useUrlState } from '../_ui/use-url-state'

const LONGEST_NAME = 200

/** Of a pasted report, only the targets go into the address. */
function queryFor(text: string): string {
  const isReport = text.length > LONGEST_NAME || text.trim().includes('\n')
  return isReport
    ? findGpus(text)
        .map(({ processor }) => processor)
        .join(' ')
    : text
}

export function Finder(): ReactNode {
  const [{ q }, setUrl] = useUrlState('q')
  const [entered, setEntered] = useState({ text: q, q })
  const text = entered.q === q ? entered.text : q
  const enter = (next: string): void => {
    const query = queryFor(next)
    setEntered({ text: next, q: query })
    inPlace(() => setUrl({ q: query }))
  }
  return (
    <Page
      title="Does the stack ship code for my GPU?"
      lead="Find the GPU's gfx target, and see what each release ships for it."
    >
      <FinderBox text={text} onChange={enter} />
      {!text.trim() && <GpuTiles gpus={KNOWN_GPUS.toReversed()} />}
    </Page>
  )
}
