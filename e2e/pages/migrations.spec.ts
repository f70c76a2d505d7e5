import { join } from 'node:path'
import { writeFiles } from '@/test/fixtures/files'
import { NARROWER_ROCBLAS } from './support/inputs'
import { run } from './support/run'
import { expect, expectAccessible, region, test } from './support/test'

test.beforeAll(() => {
  writeFiles(join(process.env.PAGES_FOLDER!, 'narrower'), NARROWER_ROCBLAS)
  run('ingest first --distro layered --release sid --complete')
  run('ingest narrower --distro layered --release experimental --base sid')
})
test.afterAll(() => run('remove --distro layered'))

test('the page says what can migrate, and a held source opens on its blockers and its command', async ({ page }) => {
  await page.goto('/migrations?distro=example&release=first')
  await expect(page.getByText('2 of 3 sources can migrate from second now')).toBeVisible()
  await expect(region(page, 'Can migrate now (2)')).toContainText('librocsolver0')
  const held = region(page, 'Held (1)')
  await held.getByText('librocblas0', { exact: true }).click()
  await expect(held).toContainText('--from second --source librocblas0')
  await page.reload()
  await expect(held).toContainText('No other source helps')
  await expectAccessible(page)
})

test('an overlay is marked as one, and its base is offered its sources', async ({ page }) => {
  await page.goto('/readiness?distro=layered&release=experimental')
  await expect(page.getByText('overlay on sid').first()).toBeVisible()
  await page.goto('/migrations?distro=layered&release=sid')
  await expect(page.getByLabel('From')).toHaveValue('experimental')
  await expect(region(page, 'Held (1)')).toContainText('gfx1100')
})
