import { chromium, type Browser, type Page } from '@playwright/test'
import config from '@/playwright.config'
import { percentile, report } from './measure'

/** Each page with a text that only its data can put there. */
const CONTENT = {
  '/?distro=debian': 'blocker',
  '/readiness?distro=debian&release=sid': 'libhiprand.so.1',
  '/matrix?distro=debian&release=sid': 'librocfft.so.0',
  '/drift?distro=debian': 'lost gfx',
  '/compare?from=debian/trixie&to=debian/sid': 'librocblas',
  '/gpu?target=gfx1151': 'librocblas.so.4',
  '/search?q=rocblas_sgemm': 'rocblas_sgemm_batched',
}
const LARGE_COMPARISON = '/compare?from=debian/trixie&to=debian/sid&library=librocsparse.so.1&target=gfx90a'
const FRAMES = 240

async function milliseconds(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

async function benchLargeList(page: Page, url: string): Promise<void> {
  await page.goto(url + LARGE_COMPARISON)
  const list = page.getByRole('group', { name: 'Kernel changes' })
  const rows = await list.getByRole('listitem').first().getAttribute('aria-setsize')
  const frames = async (pixels: number): Promise<number> => {
    const times = await list.evaluate(
      async (element, [count = 0, step = 0]) => {
        const stamps: number[] = []
        while (stamps.length < count) {
          element.scrollBy(0, step)
          stamps.push(await new Promise<number>(requestAnimationFrame))
        }
        return stamps.slice(1).map((stamp, at) => stamp - (stamps[at] ?? 0))
      },
      [FRAMES, pixels],
    )
    return percentile(times, 0.95)
  }
  const still = await frames(0)
  const scrolling = await frames(80)
  report(
    `scrolling ${rows} changed kernels`,
    `p95 frame ${scrolling.toFixed(0)} ms`,
    `standing still ${still.toFixed(0)} ms`,
    '50 ms',
    scrolling <= 50,
  )
  const filtering = await milliseconds(async () => {
    await page.getByLabel('Find kernels').fill('csrmv')
    await list.locator(`[aria-setsize]:not([aria-setsize="${rows}"])`).first().waitFor()
  })
  report('filtering them', `${filtering.toFixed(0)} ms`, '', '1 s', filtering < 1_000)
}

async function inBrowser<T>(work: (browser: Browser) => Promise<T>): Promise<T> {
  const browser = await chromium.launch(config.use?.launchOptions)
  return work(browser).finally(() => browser.close())
}

/** The milliseconds until each page has its content, with an empty browser cache. */
export function pageTimes(url: string): Promise<{ path: string; taken: number }[]> {
  return inBrowser(async (browser) => {
    const times: { path: string; taken: number }[] = []
    for (const [path, content] of Object.entries(CONTENT)) {
      const page = await browser.newPage()
      const taken = await milliseconds(async () => {
        await page.goto(url + path, { waitUntil: 'commit' })
        await page.waitForFunction((text) => document.querySelector('main')?.textContent?.includes(text), content)
      })
      times.push({ path, taken })
      await page.close()
    }
    return times
  })
}

export async function benchPages(url: string): Promise<void> {
  const times = await pageTimes(url)
  const [slowest = { path: '', taken: NaN }] = times.toSorted((a, b) => b.taken - a.taken)
  const median = percentile(
    times.map(({ taken }) => taken),
    0.5,
  )
  const figure = `median ${median.toFixed(0)} ms, slowest ${slowest.taken.toFixed(0)} ms (${slowest.path.split('?')[0]})`
  report(`content of ${times.length} pages`, figure, '', '1 s', slowest.taken < 1_000)
  await inBrowser(async (browser) => benchLargeList(await browser.newPage(), url))
}
