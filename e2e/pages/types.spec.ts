import type { Locator, Page } from '@playwright/test'
import type { ReleaseReadiness } from '@/lib/resources'
import { CHANGED_HEADERS } from '@/test/support/typed-distro'
import { expect, expectAccessible, region, test, TOKEN } from './support/test'

const COMPARISON = '/compare?from=typed/one&to=typed/two'

const layouts = (page: Page) => page.getByRole('table', { name: 'Byte layouts' })
const fold = (page: Page, name: string) => page.getByRole('button', { name: new RegExp(`^\\w+ ${name} `) })

async function expectCells(table: Locator, row: string, cells: string[]) {
  const found = table.getByRole('row').filter({ hasText: row }).getByRole('cell')
  await expect(found).toHaveCount(cells.length)
  for (const [at, name] of cells.entries()) await expect(found.nth(at)).toHaveAccessibleName(name)
}

test('a finding leads to the two layouts, and on to the package that breaks', async ({ page }) => {
  await page.goto('/readiness?distro=typed&release=two')
  await page.getByRole('button', { name: /^Type changed/ }).click()
  await page.getByRole('link', { name: 'smi_clocks_t', exact: true }).click()
  await expect(region(page, 'Answer')).toContainText('libsmi.so.1 has 6 type breaks')
  await expect(fold(page, 'smi_clocks_t')).toContainText(/breaks.*40 → 56 bytes.*used by monitor/)
  await expect(layouts(page)).toBeInViewport()
  await expectCells(layouts(page), 'sleeps', ['', 'added at 0 sleeps char 1 B'])
  await expectCells(layouts(page), 'current', [
    'moved at 4 current unsigned int 4 B',
    'moved at 8 current unsigned int 4 B',
  ])
  await expect(layouts(page).getByRole('cell', { name: 'padding' })).toHaveText([
    /at 1 padding\s+3 B/,
    /at 12 padding\s+4 B/,
  ])
  const paths = page.getByRole('list', { name: 'Paths' })
  await expect(paths.getByRole('listitem')).toHaveText([
    'smi_clocks_t → smi_clocks → monitor',
    'smi_clocks_t → smi_bus_t → smi_bus',
  ])
  await expectAccessible(page)

  await paths.getByRole('link', { name: 'monitor' }).click()
  await expect(region(page, 'Programs')).toContainText('usr/bin/monitor')
})

test('the keyboard opens a long struct with bit-fields, and the address keeps it', async ({ page }) => {
  await page.goto(COMPARISON)
  await page.getByRole('button', { name: /^libsmi\.so\.1.*no change.*6 breaks 3 not breaking/ }).press('Enter')
  await fold(page, 'smi_metrics_t').press('Enter')
  await expect(page).toHaveURL(/type=smi_metrics_t/)
  await page.reload()
  await expectCells(layouts(page), 'busy', [
    'resized at 160 busy unsigned int 1 bit',
    'resized at 160 busy unsigned int 2 bits',
  ])
  await expectCells(layouts(page), 'level', [
    'moved at 160:1 level unsigned int 3 bits',
    'moved at 160:2 level unsigned int 3 bits',
  ])
  await expect(layouts(page)).not.toContainText('old10')
  await fold(page, 'smi_metrics_t').focus()
  await page.keyboard.press('Tab')
  await expect(page.getByRole('button', { name: 'Show 16 unchanged fields' })).toBeFocused()
  await page.keyboard.press('Space')
  await expectCells(layouts(page), 'old10', ['at 80 old10 long int 8 B', 'at 80 old10 long int 8 B'])
})

test('an enum, a signature and a union each have their form, and harmless changes are folded', async ({ page }) => {
  await page.goto('/readiness?distro=typed&release=two')
  await page.getByRole('button', { name: /^Signature changed/ }).click()
  await page.locator('a[href*="type=smi_name"]').click()
  await expect(page.getByRole('group', { name: 'Before' })).toContainText('int smi_name(int device, char* name)')
  await expect(page.getByRole('group', { name: 'After' }).getByRole('insertion')).toHaveText('unsigned int length')

  await fold(page, 'smi_block_t').click()
  await expect(page.getByRole('row', { name: 'renumbered SMI_BLOCK_OF_THE_FIRMWARE_2 2 3' })).toBeVisible()
  await fold(page, 'smi_value_t').click()
  await expectCells(layouts(page), 'real', ['', 'added at 0 real double 8 B'])
  await expect(layouts(page)).not.toContainText('padding')
  await expect(fold(page, 'smi_mode_t')).toHaveCount(0)
  await page.getByRole('button', { name: '2 harmless changes' }).click()
  await fold(page, 'SMI_LIMIT').click()
  await expectAccessible(page)

  await page.goto(`${COMPARISON}&library=libsmi.so.1&type=smi_mode_t`)
  await expect(page.getByRole('row', { name: 'added SMI_WRITE' })).toBeVisible()
})

test('types that were not compared say why, and are never a zero', async ({ page }) => {
  await page.goto('/compare?from=typed/two&to=typed/three')
  await expect(region(page, 'Answer')).toContainText(/Not checked: the types of 1.*Type breaks0/)
  await expect(page.getByLabel('Show unchanged libraries (1)')).toBeVisible()
  await expect(page.getByRole('button', { name: /^libplain/ })).toContainText('Types not checked')
  await expect(region(page, 'Libraries')).toContainText('the release has no headers for it')
  await expect(region(page, 'Not checked')).toContainText('unknown_t')

  await page.goto('/compare?from=typed/two&to=typed/bare')
  await expect(region(page, 'Answer')).toContainText('Type breaksnot checked')

  await page.goto('/package?distro=typed&release=three&name=libsmi-dev')
  await expect(region(page, 'Headers')).toContainText(
    /2 headers with \d+ types\. 1 header did not parse:smi\/broken\.h/,
  )
  await expectAccessible(page)
})

test('changed types show in the time line of components and in its table', async ({ page }) => {
  await page.goto('/drift?distro=typed&view=components')
  await expect(page.getByRole('link', { name: /smi in two: .*broke .*6 types/ })).toBeVisible()
  await page.getByRole('button', { name: 'Show table' }).click()
  const typesIn = (release: string) =>
    page
      .getByRole('row', { name: `smi typed ${release}` })
      .getByRole('cell')
      .nth(5)
  await expect(typesIn('three')).toHaveText('0')
  await expect(typesIn('bare')).toHaveText('not checked')
})

test("search leads to a type's timeline, and that to the comparison", async ({ page }) => {
  await page.goto('/search?q=smi_clocks')
  await region(page, 'Types').getByRole('link', { name: 'smi_clocks_t', exact: true }).click()
  await expect(region(page, 'typed').getByRole('listitem')).toHaveText([
    /^bare unknown/,
    /^three presentstruct, 56 bytes, 4 fields/,
    /^two changedstruct, 56 bytes \(was 40 bytes\)/,
    /^one presentstruct, 40 bytes/,
  ])
  await expectAccessible(page)
  await page.getByRole('link', { name: 'Compare with one' }).click()
  await expect(layouts(page)).toContainText('sleeps')

  await page.goto('/compare?from=typed/two&to=typed/three&type=smi_clocks_t')
  await expect(page.getByText('The comparison lists no change in smi_clocks_t.')).toBeVisible()
})

test("a candidate's verdict names its changed types", async ({ page }) => {
  await page.goto('/candidate?distro=typed&release=one')
  const [name, buffer] = Object.entries(CHANGED_HEADERS)[0] as [string, Buffer]
  await page.getByLabel('A package, a library').setInputFiles({ name, buffer, mimeType: 'application/octet-stream' })
  await page.getByLabel('Access token').fill(TOKEN)
  await page.getByRole('button', { name: 'Judge it' }).click()
  await page.getByRole('button', { name: /^Type changed/ }).click()
  await expect(region(page, 'Blockers').getByText('smi_value_t', { exact: true })).toBeVisible()
  await expect(region(page, 'Blockers')).toContainText('It grew from 40 to 56 bytes')
  await expect(page.getByRole('link', { name: 'smi_value_t' })).toHaveCount(0)
  await page.reload()
  await expect(region(page, 'Type changes of libsmi.so.1')).toContainText('40 → 56 bytes')
  await region(page, 'Blockers').getByRole('button', { name: 'Waive…' }).click()
  await expect(page.getByRole('dialog')).toContainText('It holds at once for one itself')
  await page.goto('/readiness?distro=typed&release=one')
  await expect(region(page, 'Recent candidates')).toContainText('Failslibsmi-dev 1.0-2')
})

test('an empty list of what was not checked says so', async ({ page }) => {
  await page.route('**/api/v1/distros/typed/releases/two/readiness', async (route) => {
    const json: ReleaseReadiness = await (await route.fetch()).json()
    await route.fulfill({ json: { ...json, notChecked: [] } })
  })
  await page.goto('/readiness?distro=typed&release=two')
  await expect(region(page, 'Not checked')).toHaveText('Not checkedNo check was skipped.')
})
