// What leans on the browser itself runs in Debian's Firefox too, which Playwright drives over WebDriver BiDi.
import { firefox, type Page } from '@playwright/test'
import { findProgram } from '@/ingest/headers/castxml'
import { expect, test } from './support/test'

const FIREFOX = findProgram('firefox-esr', '/usr/bin')

async function dialogs(page: Page, origin: string): Promise<void> {
  await page.goto(`${origin}/drift?distro=example`)
  const dialog = page.getByRole('dialog')
  for (const close of [
    () => page.keyboard.press('Escape'),
    () => page.mouse.click(2, 2),
    () => dialog.getByRole('button', { name: 'Close' }).click(),
  ]) {
    await page.getByRole('link', { name: /^gfx1030 in second/ }).click()
    await expect(dialog).toContainText('librocblas.so.0')
    await close()
    await expect(dialog).toBeHidden()
    await expect.poll(() => page.evaluate(() => location.search)).toBe('?distro=example')
  }
  await page.goto(`${origin}/readiness?distro=example&release=second`)
  await page.getByRole('button', { name: 'Waive several…' }).click()
  await dialog.getByLabel('Reason').fill('Typed text')
  await page.mouse.click(2, 2)
  await expect(dialog.getByLabel('Reason')).toHaveValue('Typed text')
  await page.keyboard.press('Escape')
  await expect(dialog).toBeHidden()
}

/** What the page hands to the browser's download, and the drawing that it was made from. */
async function savedImage(page: Page, origin: string): Promise<void> {
  await page.setViewportSize({ width: 500, height: 800 })
  await page.goto(`${origin}/drift?distro=debian&as=table`)
  await expect(page.getByRole('table')).toBeVisible()
  const saving = page.evaluate(async () => {
    let drawn: SVGElement | undefined
    const { serializeToString } = XMLSerializer.prototype
    XMLSerializer.prototype.serializeToString = function (node) {
      return serializeToString.call(this, (drawn = node as SVGElement))
    }
    const { href, download } = await new Promise<HTMLAnchorElement>((resolve) => {
      HTMLAnchorElement.prototype.click = function () {
        resolve(this)
      }
    })
    const image = Object.assign(new Image(), { src: href })
    await image.decode()
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d')!
    canvas.drawImage(image, 0, 0)
    const shown = [...drawn!.querySelectorAll<HTMLElement>('div, p')].filter(({ style }) => style.display !== 'none')
    return {
      download,
      width: image.width,
      colours: new Set(new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer)).size,
      scrollers: shown.filter(({ style }) => [style.overflowX, style.overflowY].includes('auto')).length,
      caption: shown.at(-1)!.textContent,
    }
  })
  await page.getByRole('button', { name: 'Save image' }).click()
  const saved = await saving
  expect(saved).toMatchObject({
    download: expect.stringMatching(/\(debian\)\.png$/),
    caption: expect.stringContaining('debian, sample data of'),
    scrollers: 0,
  })
  expect(saved.width).toBeGreaterThan(1_000)
  expect(saved.colours).toBeGreaterThan(20)
}

test('in Chromium, dialogs close and a saved table is whole and names its data', async ({ page, baseURL }) => {
  await dialogs(page, baseURL!)
  await savedImage(page, baseURL!)
})

test('in Firefox too', async ({ baseURL }) => {
  test.skip(!FIREFOX, 'firefox-esr is not installed')
  const browser = await firefox.launch({ channel: 'moz-firefox', executablePath: FIREFOX!, args: [] })
  try {
    const page = await browser.newPage({ permissions: [] })
    await dialogs(page, baseURL!)
    await savedImage(page, baseURL!)
  } finally {
    await browser.close()
  }
})
