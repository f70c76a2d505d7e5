import type { NextConfig } from 'next'

const config: NextConfig = {
  // The API's server hands out the exported files, so that one process serves everything.
  output: 'export',
  typescript: { tsconfigPath: 'app/tsconfig.json' },
}

export default config
