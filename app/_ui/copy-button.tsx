import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { Dialog } from './dialog'
import { Icon } from './icon'
import { Failure } from './states'
import { CodeBlock } from './text'

interface CopyButtonProps {
  label: string
  text: () => string | Promise<string>
}

export function CopyButton({ label, text }: CopyButtonProps): ReactNode {
  const fetching = useMutation({ mutationFn: async () => text(), onSuccess: (value) => copying.mutate(value) })
  const copying = useMutation({ mutationFn: (value: string) => navigator.clipboard.writeText(value) })
  return (
    <>
      <button
        type="button"
        className="button"
        onClick={() => fetching.mutate()}
        onBlur={() => copying.isSuccess && copying.reset()}
      >
        <Icon name={copying.isSuccess ? 'check' : 'copy'} />
        <span aria-live="polite">{copying.isSuccess ? 'Copied' : label}</span>
      </button>
      {fetching.error && <Failure error={fetching.error} />}
      {/* A team's server on plain HTTP is given no clipboard. */}
      {copying.isError && (
        <Dialog title={label} onClose={copying.reset}>
          <p>The browser does not let this page copy. Select the text and copy it yourself.</p>
          <CodeBlock>
            <span className="select-all">{copying.variables}</span>
          </CodeBlock>
        </Dialog>
      )}
    </>
  )
}
