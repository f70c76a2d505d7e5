import { hipLibrary } from '@/test/fixtures/hip'
import { expect, expectAccessible, region, test, TOKEN } from './support/test'

test('a file becomes a table of releases by GPUs, with a link and a Markdown copy', async ({ page, context }) => {
  const targets = ['gfx90a', 'gfx1100', 'gfx1101']
  const buffer = hipLibrary({ soname: 'libtorch_hip.so', targets, needed: ['libamdhip64.so.6'], codeObjectVersion: 5 })
  await page.goto('/compat')
  await page
    .getByLabel('Drop a file here')
    .setInputFiles({ name: 'libtorch_hip.so', mimeType: 'application/x-elf', buffer })
  await page.getByLabel('Access token').fill(TOKEN)
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Show where it runs' }).click()
  await page.waitForURL(/id=/)

  await page.reload()
  await expect(page.getByRole('button', { name: 'debian sid on gfx1100: Code all the way down' })).toBeVisible()
  await expect(region(page, 'Why not')).toContainText('it needs libamdhip64.so.6; the release has libamdhip64.so.5')
  await expectAccessible(page)

  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await page.getByRole('button', { name: 'Copy as Markdown' }).click()
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(`(${page.url()})`)

  await page.getByRole('button', { name: /^debian trixie on gfx1100/ }).click()
  await expect(page.getByRole('dialog')).toContainText('libtorch_hip.so cannot load')
})
