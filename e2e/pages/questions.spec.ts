import { NARROWER_ROCBLAS } from './support/inputs'
import { askFromOverview, expect, expectAccessible, region, test, TOKEN } from './support/test'

test('the overview gives the verdicts, and labels the sample', async ({ page }) => {
  await page.goto('/')
  await expect(region(page, 'What changed')).toContainText(/sid has \d+ new blockers since trixie/)
  await expect(region(page, 'Releases of debian').getByText(/^sample of \d{4}-/)).toHaveCount(3)
  await page.getByRole('link', { name: /^example second/ }).click()
  const releases = region(page, 'Releases of example')
  await expect(releases.getByRole('listitem').filter({ hasText: /^first/ })).toContainText('Ready')
  await expect(releases).not.toContainText('sample of')
  await expectAccessible(page)
})

test('can I ship this?', async ({ page }) => {
  await askFromOverview(page, 'Can I ship this?')
  await expect(region(page, 'Answer')).toContainText(/sid is blocked.*Judged against trixie/)
  await expect(region(page, 'Not checked')).toContainText('needed libraries were not checked')
  await expect(region(page, 'Verdict history').getByRole('link', { name: /blocked/ })).toBeVisible()

  await page.getByRole('button', { name: /libhiprand\.so\.1 no longer exports/ }).click()
  await page.reload()
  await expect(page.getByRole('link', { name: 'to_hiprand_status' })).toBeVisible()
  await expect(region(page, 'Warnings')).toContainText('List the symbols under private')
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Copy as Markdown' }).click()
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain('gfx1011')

  await page.getByLabel('Baseline', { exact: true }).selectOption('example first')
  await expect(region(page, 'Answer')).toContainText('Judged against example first')
  await page.getByLabel('Baseline', { exact: true }).selectOption('None')
  await expect(region(page, 'Answer')).toContainText('drift was not checked')
})

test('which GPUs did we gain or lose?', async ({ page }) => {
  await askFromOverview(page, 'Which GPUs did we gain or lose?')
  await expect(region(page, 'Answer')).toContainText(/librocrand\.so\.1.* lost gfx902, /)
  await page.getByLabel('Component', { exact: true }).selectOption('rocrand')
  await expect(page.getByRole('rowheader')).toHaveCount(1)
  await expectAccessible(page)

  await page.getByRole('button', { name: 'librocrand.so.1 on gfx1010' }).focus()
  await page.keyboard.press('ArrowRight')
  await expect(page.getByRole('button', { name: 'librocrand.so.1 on gfx1011: Missing, lost' })).toBeFocused()
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog').getByRole('row', { name: /^trixie/ })).toContainText('Fallback')
  await expectAccessible(page)
  await page.keyboard.press('Escape')
  await expect(page).not.toHaveURL(/column=/)

  await page.getByLabel('Release', { exact: true }).selectOption('debian trixie')
  await expect(page.getByRole('button', { name: /^librocrand\.so\.1 on .* gained$/ })).toHaveCount(4)
  await page.getByLabel('Release', { exact: true }).selectOption('example first')
  await expect(page.getByRole('columnheader', { name: 'promised' })).toContainText('gfx1030')
})

test('does the stack ship code for my GPU?', async ({ page }) => {
  await askFromOverview(page, 'Does the stack ship code for my GPU?')
  const finder = page.getByLabel('A product name')
  const gpus = page.getByRole('list', { name: 'GPUs' }).getByRole('link')
  await finder.fill('MI300X')
  await expect(gpus).toHaveText([/^gfx942/])
  await finder.fill(
    'Agent 2\n  Name: gfx1100\n  ISA 1\n    Name: amdgcn-amd-amdhsa--gfx1100\n    Name: amdgcn-amd-amdhsa--gfx11-generic',
  )
  await expect(gpus).toHaveText([/7900 XTX/])
  await expectAccessible(page)

  await gpus.click()
  await region(page, 'example')
    .getByRole('button', { name: /^first In part.*librocsolver\.so\.0/ })
    .click()
  await expect(page.getByRole('row', { name: /^libhipsolver/ })).toContainText(
    /Missing.*Decided by librocsolver\.so\.0/,
  )
  await expectAccessible(page)
})

test('who breaks, and what must be rebuilt, in what order?', async ({ page }) => {
  await askFromOverview(page, 'Who breaks')
  await page.getByLabel('Release', { exact: true }).selectOption('example second')
  await expect(region(page, 'Rebuild order').getByRole('link')).toHaveText(['librocsolver0', 'libhipsolver0'])

  await region(page, 'Dependency graph')
    .getByRole('button', { name: /^librocsolver0/ })
    .click()
  await expect(region(page, 'Dependency graph')).toContainText(/Needs.*librocblas0.*Needed by.*libhipsolver0/)
  await page.getByRole('button', { name: /librocblas\.so\.0 no longer exports/ }).click()
  await expect(page.getByRole('group', { name: 'Symbols' })).toContainText(/rocblas_legacy.*imported by.*librocsolver0/)
  await expectAccessible(page)
})

test('when did a symbol appear or vanish?', async ({ page }) => {
  await page.goto('/')
  await page.getByRole('searchbox').fill('to_hiprand_status')
  await page.keyboard.press('Enter')
  const hit = page.getByRole('link', { name: 'to_hiprand_status', exact: true })
  await expect(hit).toBeVisible()
  await expectAccessible(page)

  await hit.click()
  await expect(region(page, 'debian')).toContainText('vanished in sid')
  await expect(region(page, 'debian').getByRole('listitem').filter({ hasText: 'trixie' })).toContainText(
    'Exported by libhiprand.so.1',
  )
  await expectAccessible(page)
})

test('what if I upload this?', async ({ page }) => {
  await askFromOverview(page, 'What if I upload this?')
  await page.getByLabel('Release', { exact: true }).selectOption('example first')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('example first')
  const [name, buffer] = Object.entries(NARROWER_ROCBLAS)[0] as [string, Buffer]
  await page.getByLabel('A package, a library').setInputFiles({ name, buffer, mimeType: 'application/octet-stream' })
  await page.getByLabel('Access token').fill(TOKEN)
  await page.getByRole('button', { name: 'Judge it' }).click()
  await expect(region(page, 'Answer')).toContainText(/Brings 1 new blocker.*Judged against first as it stood/)
  await expect(region(page, 'This upload')).toContainText('librocblas0 1.1 replaces 1.0')
  await expect(region(page, 'Blockers')).toContainText('no longer ships code for gfx1100')
  await expectAccessible(page)

  await page.getByRole('link', { name: 'Packages' }).click()
  await expect(page.getByRole('row', { name: /^librocblas0 1\.0/ })).toBeVisible()
  await expectAccessible(page)
})
