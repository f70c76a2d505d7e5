// What leans on the browser itself runs in Debian's Firefox too. Playwright cannot drive that one, and Puppeteer can.
import type { Page as PlaywrightPage } from '@playwright/test'
import puppeteer from 'puppeteer-core'
import { findProgram } from '@/ingest/headers/castxml'
import { expect, test } from './support/test'

const FIREFOX = findProgram('firefox-esr')

/** What both drivers do alike. */
type Page = Pick<PlaywrightPage, 'goto' | 'evaluate' | 'keyboard' | 'mouse' | 'waitForSelector'>

async function click(page: Page, selector: string): Promise<void> {
  await (await page.waitForSelector(selector)).click()
}

async function press(page: Page, label: string): Promise<void> {
  const mark = (text: string) =>
    [...document.querySelectorAll('button')].find((each) => each.textContent === text)?.toggleAttribute('data-wanted')
  await expect.poll(() => page.evaluate(mark, label)).toBe(true)
  await click(page, '[data-wanted]')
}

async function dialogs(page: Page, origin: string): Promise<void> {
  const shown = () => page.evaluate(() => document.querySelector('dialog[open]')?.textContent ?? '')
  await page.goto(`${origin}/drift?distro=example`)
  for (const close of [
    () => page.keyboard.press('Escape'),
    () => page.mouse.click(2, 2),
    () => click(page, 'dialog [aria-label=Close]'),
  ]) {
    await click(page, '[aria-label^="gfx1030 in second"]')
    await expect.poll(shown).toContain('librocblas.so.0')
    await close()
    await expect.poll(shown).toBe('')
    await expect.poll(() => page.evaluate(() => location.search)).toBe('?distro=example')
  }
  await page.goto(`${origin}/readiness?distro=example&release=second`)
  await press(page, 'Waive several…')
  await click(page, 'dialog textarea')
  await page.mouse.click(2, 2)
  expect(await shown()).toContain('Waive several findings')
  await page.keyboard.press('Escape')
  await expect.poll(shown).toBe('')
}

/** What the page hands to the browser's download, and the drawing that it was made from. */
async function savedImage(page: Page, origin: string): Promise<void> {
  await page.goto(`${origin}/drift?distro=debian&as=table`)
  await page.waitForSelector('table')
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
  await press(page, 'Save image')
  const saved = await saving
  expect(saved).toMatchObject({
    download: expect.stringMatching(/\(debian\)\.png$/),
    caption: expect.stringContaining('debian, sample data of'),
    scrollers: 0,
  })
  expect(saved.width).toBeGreaterThan(1_000)
  expect(saved.colours).toBeGreaterThan(20)
}

const viewport = { width: 500, height: 800 }
test.use({ viewport })

test('in Chromium, dialogs close and a saved table is whole and names its data', async ({ page, baseURL }) => {
  await dialogs(page, baseURL!)
  await savedImage(page, baseURL!)
})

test('in Firefox too', async ({ baseURL }) => {
  test.skip(!FIREFOX, 'firefox-esr is not installed')
  const options = { executablePath: FIREFOX!, defaultViewport: viewport, timeout: 120_000 }
  const browser = await puppeteer.launch({ browser: 'firefox', ...options })
  try {
    const page = await browser.newPage()
    page.setDefaultTimeout(60_000)
    await dialogs(page as unknown as Page, baseURL!)
    await savedImage(page as unknown as Page, baseURL!)
  } finally {
    await browser.close()
  }
})
