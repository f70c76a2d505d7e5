import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { chromium } from '@playwright/test'
import { startServer } from '@/e2e/support/product'
import config from '@/playwright.config'
import { report } from './measure'

const GOAL_SECONDS = 30

/** From `serve` on an empty data folder, until a browser shows the overview's blockers and search finds a symbol. */
export async function benchFirstStart(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'rocm-health-bench-'))
  const browser = await chromium.launch(config.use?.launchOptions)
  const page = await browser.newPage()
  const started = performance.now()
  const server = await startServer([], { ROCM_HEALTH_DATA: folder })
  try {
    await page.goto(server.url, { waitUntil: 'commit' })
    await page.getByText('librocblas').first().waitFor()
    const found = await fetch(`${server.api}/symbols?q=hipMalloc`).then((response) => response.text())
    if (!found.includes('libamdhip64')) throw new Error(`Search does not answer yet: ${found}`)
    const seconds = (performance.now() - started) / 1_000
    report('a built first start', `${seconds.toFixed(1)} s`, '', `${GOAL_SECONDS} s`, seconds <= GOAL_SECONDS)
  } finally {
    await Promise.all([browser.close(), server.stop()])
    rmSync(folder, { recursive: true })
  }
}
