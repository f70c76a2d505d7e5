import { expect, expectAccessible, region, test } from './support/test'

test("an application's cell opens on the library that is the gap, or on why it cannot load", async ({ page }) => {
  await page.goto('/applications?distro=debian&release=sid')
  await expect(region(page, 'Answer')).toContainText('libstdgpu-hip0d cannot load')
  await expect(region(page, 'Answer')).toContainText('libmagma2-rocm')
  await expect(page.getByRole('button', { name: /^libspfft1 on gfx1030/ })).toHaveAccessibleName(
    /whole chain ships code/,
  )
  await expectAccessible(page)

  await page.getByRole('button', { name: /^libspfft1 on gfx1031/ }).click()
  await page.reload()
  await expect(page.getByRole('dialog')).toContainText('libspfft.so.1 ships no code for gfx1031')
  await expect(page.getByRole('dialog')).toContainText('HSA_OVERRIDE_GFX_VERSION=10.3.0')
  await page.keyboard.press('Escape')

  await page.getByRole('button', { name: /^libstdgpu-hip0d on gfx1030/ }).click()
  await page.getByRole('link', { name: 'Open the finding' }).click()
  await expect(page.getByText('libstdgpu_hip.so.0d → libamdhip64.so.5 → libamd_comgr.so.2')).toBeVisible()
})

test("a GPU's page leads with the applications, and the rebuild order leaves out a leftover", async ({ page }) => {
  await page.goto('/gpu?target=gfx1031')
  await expect(page.getByRole('region').first()).toHaveAccessibleName('Applications')
  const ggml = region(page, 'Applications').getByRole('listitem').filter({ hasText: 'libggml0-backend-hip' })
  await expect(ggml).toContainText(/No code.*AMD does not support, set HSA_OVERRIDE_GFX_VERSION=10\.3\.0/)

  await page.goto('/dependencies?distro=debian&release=sid')
  await expect(region(page, 'To remove')).toContainText('libamdhip64-5')
  await expect(region(page, 'Rebuild order').getByRole('link')).toHaveText(['librccl1', 'libstdgpu-hip0d'])
})

test("a GPU's link opens an application's cell, also where the grid would have no such column", async ({ page }) => {
  await page.goto('/gpu?target=gfx1201&in=debian/trixie')
  await region(page, 'Applications').getByRole('link', { name: 'libspfft1' }).click()
  await expect(page.getByRole('dialog', { name: 'libspfft1 on gfx1201' })).toContainText('no code for gfx1201')
  await page.keyboard.press('Escape')
  await expect(page.getByRole('button', { name: /^libspfft1 on gfx1201/ })).toBeVisible()
})

test('a cell lists every gap, and tells programs from libraries', async ({ page }) => {
  const gaps = page.getByRole('list', { name: 'Gaps' })
  await page.goto('/applications?distro=debian&release=sid')
  await page.getByRole('button', { name: /^libggml0-backend-hip on gfx1031/ }).click()
  await expect(gaps).toContainText(/1 library of libggml0-backend-hip.*libggml-hip\.so.*librocblas\.so\.4/)
  await page.keyboard.press('Escape')

  await page.getByRole('button', { name: /^starpu-examples on gfx1031: 25 of its programs ship no code/ }).click()
  await expect(gaps).toContainText(/25 programs of starpu-examples.*fblock/)
  await expectAccessible(page)
})
