import { expect, expectAccessible, region, test } from './support/test'

test('a bar leads from the loss of gfx1011 to its evidence', async ({ page }) => {
  await page.goto('/drift?distro=debian&component=rocfft')
  await expect(region(page, 'Targets gained and lost')).toContainText('librocfft.so.0 lost gfx1011')
  const column = region(page, 'Libraries that gained or lost each target').getByRole('link', {
    name: /^gfx1011:.*Lost by librocfft/,
  })
  await expect(column).toBeVisible()
  await expectAccessible(page)

  await column.click()
  await expect(region(page, 'Answer')).toContainText('librocfft.so.0 lost gfx1011')
  await expect(page.getByRole('row', { name: /^gfx1011 lost/ })).toContainText('v4 → none')
})

test('rocRAND gains four targets, and its widened ones are told apart', async ({ page }) => {
  await page.goto('/drift?distro=debian')
  await page.getByRole('link', { name: 'librocrand.so.1 gained gfx1010, gfx1100, gfx1101 and gfx1102' }).click()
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

test('a chart has a table twin, and its filters live in the address', async ({ page }) => {
  await page.goto('/drift?distro=debian')
  await page.getByLabel('Component', { exact: true }).selectOption('hiprand')
  await expect(page).toHaveURL(/component=hiprand/)
  const chart = region(page, 'Exports per release')
  await expect(chart.getByRole('link', { name: /^sid: \d+ added, 2 removed/ })).toBeVisible()
  await chart.getByRole('button', { name: 'Show table' }).click()
  await expect(chart.getByRole('row', { name: /^sid/ }).getByRole('cell').nth(2)).toHaveText('2')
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
