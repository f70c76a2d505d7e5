import { expect, expectAccessible, test } from './support/test'

test('typed text is in the address, and Enter opens a single match', async ({ page }) => {
  await page.goto('/gpu?q=Radeon+840M')
  const finder = page.getByLabel('A product name')
  const gpus = page.getByRole('list', { name: 'GPUs' }).getByRole('link')
  await finder.press('Enter')
  await expect(finder).toHaveValue('Radeon 840M')
  await expect(gpus).toHaveText([/^gfx1152/, /^gfx1153/])

  await finder.fill('Host: private\nName: gfx1100')
  await expect(page).toHaveURL(/\?q=gfx1100$/)
  await expect(finder).toHaveValue(/private/)

  await finder.fill('RX 560')
  await finder.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('gfx803')
  await page.goBack()
  await expect(finder).toHaveValue('RX 560')
})

test("rocminfo's output gives the card behind an override, or why there is no GPU", async ({ page }) => {
  await page.goto('/gpu')
  const finder = page.getByLabel('A product name')
  const gpus = page.getByRole('list', { name: 'GPUs' }).getByRole('link')
  const cpu = 'Agent 1\n  Name: AMD Ryzen 7 7700X 8-Core Processor\n  Device Type: CPU\n'
  await finder.fill(`${cpu}Agent 2\n  Name: gfx1030\n  Chip ID: 29695(0x73ff)\n`)
  await expect(gpus).toHaveText([/^gfx1032.*calls this card gfx1030/])

  await finder.fill(cpu)
  await expect(page.getByText('ROCm sees no GPU')).toBeVisible()
  await expect(page.getByRole('list', { name: 'Likely causes' })).toContainText('render and video groups')
  await expect(gpus).toHaveCount(0)
  await expectAccessible(page)
})

test("no GPU's answer stands under another's name while the server is silent", async ({ page }) => {
  await page.goto('/gpu?target=gfx1030')
  const answers = page.getByRole('button', { name: /code for gfx1030/ })
  await expect(answers.first()).toBeVisible()
  await page.route('**/api/**/targets**', () => {})
  await page.route('**/api/**/targets/**', () => {})
  await page.evaluate(() => history.pushState(null, '', '/gpu?target=gfx942'))
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('gfx942')
  await expect(answers).toHaveCount(0)

  await page.getByRole('link', { name: 'Find another GPU' }).click()
  await page.getByLabel('A product name').fill('7840U')
  await expect(page.getByRole('list', { name: 'GPUs' }).getByRole('link')).toHaveText([/^gfx1103/])
})

test('an unknown target is not a known GPU, and no release is said to lack it', async ({ page }) => {
  await page.goto('/gpu?q=gfx9999')
  await page.getByRole('link', { name: 'gfx9999 Not a known GPU' }).click()
  await expect(page.getByText('gfx9999 is not a known GPU')).toBeVisible()
  await expectAccessible(page)
  await expect(page.getByText('No code')).toHaveCount(0)
})
