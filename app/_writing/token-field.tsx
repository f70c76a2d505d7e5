import type { ReactNode } from 'react'
import { TOKEN_KEY } from '../_api/client'
import { Field } from '../_ui/fields'

export function TokenField(): ReactNode {
  return (
    <div className="space-y-1">
      <Field label="Access token">
        <input
          type="password"
          required
          autoComplete="off"
          className="field"
          defaultValue={sessionStorage.getItem(TOKEN_KEY) ?? ''}
          onChange={(event) => sessionStorage.setItem(TOKEN_KEY, event.target.value.trim())}
        />
      </Field>
      <p className="text-xs text-muted">
        Made by <code>rocm-health token create NAME</code>, and kept until this tab closes.
      </p>
    </div>
  )
}
