import { useMutation, useQueryClient } from '@tanstack/react-query'
import { useRouter } from 'next/navigation'
import { useState, type ReactNode, type SubmitEvent } from 'react'
import type { CandidateReadiness } from '@/lib/resources'
import { write } from '../_api/client'
import type { Scope } from '../_api/paths'
import { RELEASE } from '../_api/routes'
import { Card } from '../_ui/card'
import { Field } from '../_ui/fields'
import { Failure } from '../_ui/states'
import { releaseUrl } from '../_ui/urls'
import { TokenField } from '../_writing/token-field'
import { useOneAtATime } from '../_writing/use-one-at-a-time'

function send(scope: Scope, form: FormData): Promise<CandidateReadiness> {
  const files = (form.getAll('file') as File[]).filter(({ name }) => name)
  const without = (form.get('without') as string).match(/[^\s,]+/g) ?? []
  const query = { name: files.map(({ name }) => name), size: files.map(({ size }) => size), without }
  return write('post', `${RELEASE}/candidates`, { path: scope, query, body: new Blob(files) })
}

export function UploadForm({ scope }: { scope: Scope }): ReactNode {
  const router = useRouter()
  const client = useQueryClient()
  const [without, setWithout] = useState('')
  const { mutateAsync, error, isPending, isSuccess } = useMutation({
    mutationFn: (form: FormData) => send(scope, form),
    onSuccess: () => void client.invalidateQueries(),
  })
  const inTurn = useOneAtATime()
  // The form stays until the verdict's page is ready.
  const isBusy = isPending || isSuccess
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault()
    const form = new FormData(event.currentTarget)
    inTurn(() => mutateAsync(form, { onSuccess: ({ id }) => router.push(releaseUrl('/candidate', scope, { id })) }))
  }
  return (
    <>
      <Card
        title="What if I upload this?"
        note={`The files are judged together, as part of ${scope.release}. The release does not change.`}
      >
        <form onSubmit={submit} className="grid grid-cols-1 gap-4 p-4 md:grid-cols-[minmax(0,1fr)_22rem]">
          <Field label="A package, a library or a review patch, or several">
            <input
              type="file"
              name="file"
              multiple
              required={!without.trim()}
              className="min-h-24 w-full flex-1 cursor-pointer rounded-lg border border-dashed border-edge bg-canvas p-7 text-sm font-normal file:mr-3 file:rounded-md file:border file:border-line file:bg-surface file:px-3 file:py-1.5 file:font-medium file:text-ink hover:border-accent"
            />
          </Field>
          <div className="space-y-3">
            <Field label="Packages to remove, if any">
              <input
                name="without"
                className="field"
                value={without}
                onChange={(event) => setWithout(event.target.value)}
              />
            </Field>
            <TokenField />
            <button className="button button-primary" disabled={isBusy}>
              {isBusy ? 'Uploading and scanning…' : 'Judge it'}
            </button>
          </div>
        </form>
        <p className="border-t border-line px-4 py-2.5 text-xs wrap-anywhere text-muted">
          In a terminal or in CI:{' '}
          <code>
            rocm-health check --server {location.origin} --distro {scope.distro} --release {scope.release} --with PATH
          </code>
        </p>
      </Card>
      {error && <Failure error={error} />}
    </>
  )
}
