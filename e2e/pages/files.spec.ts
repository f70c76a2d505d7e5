import { expect, expectAccessible, region, test } from './support/test'

test('a package shows its files and what its libraries load, and a finding leads to its reference', async ({
  page,
}) => {
  await page.goto('/package?distro=installed&release=only&name=libhipsolver0')
  const needs = (name: string) => region(page, 'Libraries').getByRole('row', { name })
  await expect(needs('librocsolver.so.0')).toContainText('usr/lib/librocsolver.so.0')
  await expect(needs('librocblas.so.0')).toContainText('not found')

  const files = region(page, 'Files')
  await expect(files).toContainText('Paths: 304')
  await expectAccessible(page)
  await files.getByLabel('Kind').selectOption('Dangling links')
  await expect(files.getByRole('listitem')).toHaveText([/libhipblas\.so →.*dangling/])
  await files.getByLabel('Find a file').fill('note')
  await files.getByRole('button', { name: 'Clear the filters' }).click()
  await expect(files).toContainText('Paths: 304')

  await page.getByRole('button', { name: /Link leads nowhere/ }).click()
  await page.getByRole('link', { name: 'About this check' }).click()
  await expect(region(page, 'About this check').getByRole('link')).toHaveAttribute('href', /^https:.*symlink/)
  await expectAccessible(page)

  await page.goto('/package?distro=reported&release=new&name=rocrand')
  await expect(files).toContainText('The files of this package are not known')
})

test('a file is found by its absolute path, also in a manifest, and a package by its soname', async ({ page }) => {
  await page.goto('/package?distro=reported&release=new&name=rccl')
  const files = region(page, 'Files')
  await expect(files).toContainText('Its manifest lists 2 paths')
  await files.getByLabel('Find a file').fill('/usr/include/rccl.h ')
  await expect(files.getByRole('listitem')).toHaveText([/^usr\/include\/rccl\.h/])

  for (const q of ['librocsolver.so.0', 'librocsolver0 ']) {
    await page.goto(`/packages?${new URLSearchParams({ distro: 'example', release: 'first', q })}`)
    await expect(page.getByRole('row', { name: /^lib/ })).toHaveText([/^librocsolver0/])
  }
})
