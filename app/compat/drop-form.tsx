import { useMutation } from '@tanstack/react-query'
import { useRouter } from 'next/navigation'
import { useState, type ReactNode, type SubmitEvent } from 'react'
import { sum } from '@/lib/collections'
import { listed, size } from '@/lib/words'
import { write } from '../_api/client'
import { withQuery } from '../_api/paths'
import { Card } from '../_ui/card'
import { Failure } from '../_ui/states'
import { TokenField } from '../_writing/token-field'

export function DropForm(): ReactNode {
  const router = useRouter()
  const [files, setFiles] = useState<File[]>([])
  const [isOver, setOver] = useState(false)
  const { mutate, error, isPending } = useMutation({
    mutationFn() {
      const query = { name: files.map(({ name }) => name), size: files.map((file) => file.size) }
      return write('post', '/compat', { query, body: new Blob(files) })
    },
    onSuccess: ({ id }) => router.push(withQuery('/compat', { id })),
  })
  const submit = (event: SubmitEvent<HTMLFormElement>): void => {
    event.preventDefault()
    mutate()
  }
  return (
    <>
      <Card
        title="Your binary"
        note="The server reads the file and deletes it. It keeps the table, at a link that does not expire."
      >
        <form onSubmit={submit} className="grid grid-cols-1 gap-4 p-4 md:grid-cols-[minmax(0,1fr)_22rem]">
          <label
            className={`relative flex min-h-48 flex-col items-center justify-center gap-1 rounded-lg border border-dashed p-6 text-center wrap-anywhere hover:border-accent has-focus-visible:outline-2 has-focus-visible:outline-accent ${isOver ? 'border-accent bg-accent-soft' : 'border-edge bg-canvas'}`}
          >
            <span className="text-[15px] font-semibold">
              {files[0]
                ? listed(
                    files.map(({ name }) => name),
                    3,
                  )
                : 'Drop a file here, or choose one'}
            </span>
            <span className="text-muted">
              {files[0]
                ? size(sum(files, (file) => file.size))
                : 'A library, program, package, wheel, zip or saved image'}
            </span>
            {/* The browser's own field takes the drop, and so lies over all of the area. */}
            <input
              type="file"
              multiple
              required
              className="absolute inset-0 size-full cursor-pointer opacity-0"
              onDragEnter={() => setOver(true)}
              onDragLeave={() => setOver(false)}
              onDrop={() => setOver(false)}
              onChange={(event) => setFiles([...(event.target.files ?? [])])}
            />
          </label>
          <div className="space-y-3">
            <TokenField />
            <button className="button button-primary" disabled={isPending}>
              {isPending ? 'Uploading and scanning…' : 'Show where it runs'}
            </button>
          </div>
        </form>
        <p className="border-t border-line px-4 py-2.5 text-xs wrap-anywhere text-muted">
          To keep the file on your machine, send only its facts:{' '}
          <code>rocm-health compat PATH --server {location.origin}</code>
        </p>
      </Card>
      {error && <Failure error={error} />}
    </>
  )
}
