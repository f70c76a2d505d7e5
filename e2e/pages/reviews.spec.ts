import type { Page } from '@playwright/test'
import { NARROWER_ROCBLAS } from './support/inputs'
import { run } from './support/run'
import { expect, region, test, TOKEN } from './support/test'

const RELEASE = '/api/v1/distros/reviewed/releases/second'
const PLACE = 'distro=reviewed&release=second'
const headers = { Authorization: `Bearer ${TOKEN}` }

test.beforeAll(() => {
  run('ingest first --distro reviewed --release first --complete')
  run('ingest second rebuild.diff --distro reviewed --release second --complete')
})
test.afterAll(() => run('remove --distro reviewed'))

async function copied(page: Page): Promise<string> {
  await page.getByRole('button', { name: 'Copy as Markdown' }).click()
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible()
  return page.evaluate(() => navigator.clipboard.readText())
}

test('the copied Markdown follows the filters, says who is hit and links back', async ({ page }) => {
  await page.goto(`/readiness?${PLACE}&check=symbol-removed`)
  const text = await copied(page)
  expect(text.match(/^\*\*[\w-]+\*\*/gm)).toEqual(['**symbol-removed**'])
  expect(text).toMatch(/Filtered by check symbol-removed: 1 of \d+ findings/)
  expect(text).toContain('Hits librocsolver0 and libhipsolver0')
  await page.goto(/\[Open the evidence\]\((.*)\)/.exec(text)![1]!)
  await expect(page.getByRole('combobox', { name: 'Check' })).toHaveValue('symbol-removed')

  await page.goto('/readiness?distro=debian&release=sid')
  expect((await copied(page)).length).toBeLessThan(15_000)
})

test('a double click stores one candidate, whose copy says that it passed', async ({ page, request }) => {
  await page.goto(`/candidate?${PLACE}`)
  await page.getByLabel('Packages to remove').fill('libhipsolver0')
  await page.getByLabel('Access token').fill(TOKEN)
  await page
    .getByRole('button', { name: 'Judge it' })
    .evaluate((button: HTMLElement) => [button.click(), button.click()])
  expect(await copied(page)).toMatch(/^## Passed, but still blocked/)
  expect((await (await request.get(`${RELEASE}/candidates`)).json()).items).toHaveLength(1)
})

test('only the blockers can be picked, and a refused revoke says why', async ({ page, request, errors }) => {
  await page.goto(`/readiness?${PLACE}`)
  const blockers = await region(page, 'Answer').getByRole('definition').first().textContent()
  await page.getByRole('button', { name: 'Waive several…' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByRole('button', { name: /^Select only the/ }).click()
  await dialog.getByLabel('Reason').fill('Being rebuilt')
  await dialog.getByLabel('Access token').fill(TOKEN)
  await dialog.getByRole('button', { name: 'Waive', exact: true }).click()
  await expect(region(page, 'Answer').getByRole('definition').last()).toHaveText(blockers!)
  await expect(region(page, 'Blockers')).toBeHidden()

  await page.getByRole('link', { name: 'Waivers and policy' }).click()
  await region(page, 'Waivers').getByRole('button', { name: 'Revoke…' }).first().click()
  const [{ id }] = (await (await request.get(`${RELEASE}/waivers`)).json()).items
  await expect(await request.delete(`/api/v1/waivers/${id}`, { headers })).toBeOK()
  await dialog.getByRole('button', { name: 'Revoke' }).click()
  await expect(region(page, 'Waivers')).toContainText('revoked')
  await expect(dialog.getByRole('alert')).toContainText('already revoked')
  expect(errors.splice(0)).toEqual([expect.stringContaining('400')])
})

test('the history says where it stops, and goes on', async ({ page, request }) => {
  const { items } = await (await request.get(`${RELEASE}/findings?waived=false`)).json()
  const data = { findingId: items[0].id, reason: 'For now', expiresAt: new Date(Date.now() + 3_600_000) }
  for (let round = 0; round < 10; round++) {
    const { id } = await (await request.post(`${RELEASE}/waivers`, { data, headers })).json()
    await request.delete(`/api/v1/waivers/${id}`, { headers })
  }
  await page.goto(`/readiness?${PLACE}`)
  const history = region(page, 'Verdict history')
  await expect(region(page, 'Decisions')).toContainText('The last 20 entries')
  await history.getByRole('button', { name: 'Show table' }).click()
  await history.getByRole('button', { name: 'Show older' }).click()
  await expect(history.getByRole('cell', { name: 'snapshot' })).toBeVisible()
  await expect(history).not.toContainText('The last')
})

test('a baseline that is the later of the two is warned of', async ({ page, request }) => {
  const [name, data] = Object.entries(NARROWER_ROCBLAS)[0]!
  const first = '/api/v1/distros/reviewed/releases/first'
  const { snapshot } = await (await request.get(`${first}/readiness`)).json()
  const upload = { data: Buffer.from(data), headers: { ...headers, 'Content-Type': 'application/octet-stream' } }
  const { snapshotId } = await (await request.post(`${first}/uploads?name=${name}`, upload)).json()
  for (const query of [`snapshot=${snapshot.id}&baseline=@${snapshotId}`, 'baseline=second']) {
    await page.goto(`/readiness?distro=reviewed&release=first&${query}`)
    await expect(region(page, 'Chosen baseline')).toContainText('The baseline is the later of the two')
  }
  await page.goto(`/readiness?distro=reviewed&release=first&baseline=@${snapshot.id}`)
  await expect(region(page, 'Chosen baseline')).not.toContainText('later')
})

test("a source's fault names its release, and marks its distro's tab", async ({ page }) => {
  const fault = { source: 'mirror', kind: 'failed', message: 'Its last pull failed.' }
  const items = [{ name: 'mirror', distro: 'reviewed', release: 'first', fault }]
  await page.route('**/api/v1/sources*', (route) => route.fulfill({ json: { items, nextCursor: null } }))
  await page.goto('/?distro=example')
  await expect(region(page, 'Source faults')).toContainText('Source mirror of reviewed first: Its last pull failed.')
  await expect(page.getByRole('link', { name: /^reviewed second source fault in first/ })).toBeVisible()
})
