import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from '@playwright/test'
import { writeFiles } from '@/test/fixtures/files'
import { NARROWER_ROCBLAS } from './support/inputs'
import { run } from './support/run'
import { expect, expectAccessible, region, test } from './support/test'

// In `tip`, one upload of rocBLAS loses gfx1100 and the next brings it back. The partial `narrow` loses it again.
test.beforeAll(() => {
  writeFiles(join(process.env.PAGES_FOLDER!, 'narrower'), NARROWER_ROCBLAS)
  for (const folder of ['first', 'narrower', 'first'])
    run(`ingest ${folder} --distro pictured --release tip${folder === 'first' ? ' --complete' : ''}`)
  run('ingest narrower --distro pictured --release narrow')
})
test.afterAll(() => run('remove --distro pictured'))

const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name })
const showTable = (page: Page) => page.getByRole('button', { name: 'Show table' }).click()

test('the overview says which GPU lost code, and one click shows the kernels', async ({ page }) => {
  await page.goto('/')
  await page.getByRole('navigation', { name: 'Distros' }).getByRole('link', { name: 'pictured narrow 1 new' }).click()
  const changed = region(page, 'What changed')
  await expect(changed.getByRole('heading', { level: 2 })).toHaveText('narrow has 1 new blocker since tip')
  await expect(changed.getByRole('list', { name: 'New blockers' })).toContainText('gfx1100 · Radeon RX 7900')
  await expectAccessible(page)
  await region(page, 'Which GPUs lost code')
    .getByRole('link', { name: /librocblas.so.0 lost gfx1100 .* in narrow/ })
    .click()
  await expect(page.getByRole('row', { name: /^gfx1100 lost/ })).toBeVisible()
})

test('the overview says which library broke and who is hit, and finds a GPU', async ({ page }) => {
  await page.goto('/?distro=example')
  const broken = region(page, 'Which libraries broke their ABI').getByRole('link', { name: /^rocblas/ })
  await expect(broken).toContainText(/broke 1 symbol in second\s+Hits librocsolver0 and libhipsolver0/)
  await expect(broken).toHaveAttribute('href', /^\/compare\?.*component=rocblas/)
  await region(page, 'Is there code for my GPU?').getByRole('textbox').fill('7900 XTX')
  await page.keyboard.press('Enter')
  await expect(page).toHaveURL(/\/gpu\?target=gfx1100/)
})

test('a release that has a successor has known blockers, and only the newest has new ones', async ({ page }) => {
  await page.goto('/?distro=debian')
  const releases = region(page, 'Releases of debian').getByRole('listitem')
  await expect(releases).toHaveText([/^sid \d+ new blockers/, /^trixie \d+ known blockers/, /^bookworm \d+ known/])
})

test('the heat map opens the libraries behind a cell by keyboard, and Back closes them', async ({ page }) => {
  await page.goto('/drift?distro=pictured&within=tip')
  await expect(page.getByRole('link', { name: /^gfx1100 in/ })).toHaveText(['1 of 3', '▼ rocblas', '1 of 3▲1'])
  await link(page, /^gfx1030 in .*: 3 of 3$/)
    .last()
    .focus()
  for (const key of ['ArrowDown', 'ArrowLeft', 'Enter']) await page.keyboard.press(key)
  const dialog = page.getByRole('dialog', { name: 'gfx1100 in pictured tip' })
  await expect(dialog.getByRole('list', { name: 'Libraries' }).getByRole('listitem')).toHaveCount(3)
  await expect(dialog.getByRole('link', { name: 'Kernels of librocblas.so.0' })).toHaveAttribute(
    'href',
    /^\/compare\?.*kernels=gfx1100/,
  )
  await page.goBack()
  await expect(dialog).toBeHidden()
  await expectAccessible(page)

  await showTable(page)
  await expect(page).toHaveURL(/table/)
  await page.reload()
  await expect(page.getByRole('row', { name: /^gfx1100/ })).toContainText('0 of 3; lost by librocblas.so.0')
  await page.goBack()
  await expect(page.getByRole('button', { name: 'Show table' })).toBeVisible()
})

test('a partial snapshot and a report are marked, and never drawn as healthy', async ({ page }) => {
  await page.goto('/drift?distro=pictured')
  await expect(page.getByRole('columnheader', { name: /^narrow.*partial/ })).toBeVisible()
  await expect(link(page, 'gfx1030 in narrow: 1 of 1').locator('.doubted')).toBeVisible()
  await expect(link(page, 'gfx1030 in tip: 3 of 3').locator('.doubted')).toHaveCount(0)
  await page.goto('/drift?view=distros')
  await expect(link(page, /^gfx1030 in reported new: \d unknown$/)).toBeVisible()
  await expect(page.getByRole('columnheader', { name: /^debian sid mostly ROCm \d/ })).toBeVisible()
  await link(page, 'gfx1100 in example second: 1 of 3').click()
  await expect(page.getByRole('dialog')).toContainText(/libhipsolver.so.0 ! Cannot load.*librocblas.so.0 ● Native/)
})

test("the components' time line leads to a comparison and to a component's own history", async ({ page }) => {
  await page.goto('/drift?distro=example')
  await page.getByRole('navigation', { name: 'Pictures' }).getByRole('link', { name: 'Components' }).click()
  const cell = link(
    page,
    /^rocblas in second: 2\.0; broke 1 symbol; hits librocsolver0 and libhipsolver0; types not checked/,
  )
  await expect(cell).toHaveAttribute('href', /^\/compare\?.*component=rocblas/)
  await expect(link(page, /^rocsolver in second/)).not.toContainText('×')
  await expectAccessible(page)

  await page.getByRole('link', { name: 'rocblas', exact: true }).click()
  await expect(
    region(page, 'rocblas across distros').getByRole('link', { name: /^rocblas in narrow: 1\.1/ }),
  ).toBeVisible()
  await showTable(page)
  await expect(page.getByRole('row', { name: /^rocblas example second 2\.0 1 not checked/ })).toBeVisible()
})

test('an old link to a target opens its charts, with churn folded away', async ({ page }) => {
  await page.goto('/drift?distro=pictured&target=gfx1100&within=tip')
  const columns = link(page, /^Libraries in/)
  await expect(columns.nth(1)).toHaveAccessibleName(/ship code 0, in part 0, lack it 3, unknown 0$/)
  await expect(columns.nth(1)).toHaveAttribute('href', /^\/compare\?.*target=gfx1100/)
  await expect(page.getByRole('figure').filter({ hasText: 'Kernel families' })).toContainText('nothing to compare')
  const churn = page.getByRole('figure').filter({ hasText: 'Template instances' })
  await expect(churn).toBeHidden()
  await page.getByLabel('Show template instances').check()
  await expect(churn).toBeVisible()
  await expectAccessible(page)
  await showTable(page)
  await expect(page.getByRole('row', { name: /@\d+ 1 0 2 0 [\d.]+ kB/ })).toHaveCount(2)
})

test('a rolling release shows which upload brought a blocker and which fixed it', async ({ page }) => {
  await page.goto('/drift?distro=pictured&view=faults')
  await page.getByLabel('Step through').selectOption('tip')
  await expect(
    link(page, /^Fixed in .* by rocblas 1\.0\. Before: librocblas.so.0 no longer ships code for gfx1100/),
  ).toBeVisible()
  await link(page, /^Brought in .* by rocblas 1\.1/).click()
  await expect(region(page, 'Blockers')).toContainText('no longer ships code for gfx1100')
})

test('a saved image has the columns that a phone scrolls out of view', async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 800 })
  await page.goto('/drift?distro=pictured&view=components&within=tip')
  const table = await page.getByRole('table').boundingBox()
  const saved = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Save image' }).click()
  const png = readFileSync(await (await saved).path())
  expect(png.toString('latin1', 1, 4)).toBe('PNG')
  expect(table!.width).toBeGreaterThan(390)
  expect(png.readUInt32BE(16)).toBeGreaterThanOrEqual(2 * Math.floor(table!.width))
})

test('the command line prints the same tables', () => {
  const text = run('drift --distro pictured --release tip')
  expect(text).toMatch(/^gfx1100 +RDNA 3 +1 of 3 +0 of 3; lost by librocblas.so.0 +1 of 3; gained$/m)
  expect(text).toMatch(/^rocblas +\S+ @\d+ +1\.1; types not checked$/m)
  const { targets, components } = JSON.parse(run('drift --distro pictured --json'))
  expect([targets, components].map(({ steps }) => steps.length)).toEqual([2, 2])
})

test('rocRAND gains four targets, and its widened ones are told apart', async ({ page }) => {
  await page.goto('/compare?from=debian/bookworm&to=debian/trixie&library=librocrand.so.1')
  await expect(page.getByRole('row', { name: /^gfx\w+ gained/ })).toHaveCount(4)
  await expect(page.getByRole('row', { name: /^gfx906 widened/ })).toContainText('80 → 204')

  await page.getByLabel('Find kernels').fill('no such kernel')
  await expect(page.getByText('No kernels match the text “no such kernel”')).toBeVisible()
  await page.getByLabel('Find kernels').fill('generate_kernel')
  await expect(page.getByRole('group', { name: 'Kernel changes' }).getByRole('link').first()).toContainText(
    'generate_kernel',
  )
  await expectAccessible(page)
})

test('thousands of symbols are fetched and drawn as they scroll into view', async ({ page }) => {
  await page.goto('/compare?from=debian/bookworm&to=debian/trixie&library=librocm_smi64.so.1')
  await page.getByLabel('Show the noise instead').check()
  const list = page.getByRole('group', { name: 'Noise among the exports' })
  const rows = list.getByRole('listitem')
  await expect(rows.first()).toHaveAttribute('aria-setsize', /^[78]\d{3}$/)
  await expect
    .poll(async () => {
      await list.evaluate((element) => element.scrollTo(0, element.scrollHeight))
      return Number(await rows.last().getAttribute('aria-posinset'))
    })
    .toBeGreaterThan(400)
  expect(await rows.count()).toBeLessThan(60)
})

test("a target's size leads to the comparison, and a report has none", async ({ page }) => {
  await page.goto('/drift?distro=pictured&view=sizes&within=tip')
  // The second of its three snapshots has no code for gfx1100.
  await expect(link(page, /^gfx1100 in .*B$/)).toHaveCount(2)
  await expectAccessible(page)
  await link(page, /^gfx1030 in .*B$/)
    .last()
    .click()
  await expect(page).toHaveURL(/\/compare.*target=gfx1030/)
  await page.goto('/drift?distro=reported&view=sizes')
  await expect(region(page, 'What each GPU costs')).toContainText('No sizes are stored for')
})
