import { expect, expectAccessible, region, test, TOKEN } from './support/test'

test('a waiver needs a token, changes the verdict, and leaves a trail when revoked', async ({ page, errors }) => {
  await page.goto('/readiness?distro=example&release=second&check=symbol-removed')
  const waived = region(page, 'Answer').getByRole('definition').last()
  await expect(waived).toHaveText('0')
  await page.getByRole('button', { name: /no longer exports/ }).click()
  await page.getByRole('button', { name: 'Waive…' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Reason').fill('Both solvers are being rebuilt')
  await dialog.getByLabel('Access token').fill('not-a-token')
  await dialog.getByRole('button', { name: 'Waive' }).click()
  await expect(dialog.getByRole('alert')).toContainText('token')
  expect(errors.splice(0)).toEqual([expect.stringContaining('401')])
  await expectAccessible(page)

  await dialog.getByLabel('Access token').fill(TOKEN)
  await dialog.getByRole('button', { name: 'Waive' }).click()
  await expect(region(page, 'Waived')).toContainText('Both solvers are being rebuilt')
  await expect(waived).toHaveText('1')
  await expect(region(page, 'Verdict history').getByRole('link', { name: /change of waiver.*waived: 1/ })).toBeVisible()

  await page.getByRole('link', { name: 'Waivers and policy' }).click()
  await region(page, 'Waivers').getByRole('button', { name: 'Revoke…' }).click()
  await dialog.getByLabel('Reason').fill('The rebuild failed')
  await dialog.getByRole('button', { name: 'Revoke' }).click()
  await expect(region(page, 'Waivers')).toContainText('by release-team: The rebuild failed')
  await expect(region(page, 'Policy of example')).toContainText('targets: [gfx1030]')
  await expectAccessible(page)

  await page.getByRole('link', { name: 'Readiness' }).click()
  await expect(region(page, 'Blockers')).toContainText('no longer exports')
  await expect(waived).toHaveText('0')
})

test('a waived blocker gives its place on the overview to one that stands', async ({ page, request }) => {
  const release = '/api/v1/distros/reported/releases/new'
  const [first] = (await (await request.get(`${release}/findings`)).json()).items
  const data = { findingId: first.id, reason: 'Never public', expiresAt: new Date(Date.now() + 3_600_000) }
  await expect(
    await request.post(`${release}/waivers`, { data, headers: { Authorization: `Bearer ${TOKEN}` } }),
  ).toBeOK()
  await page.goto('/?distro=reported')
  await expect(region(page, 'What changed').getByRole('listitem')).toHaveCount(3)
  await expect(region(page, 'What changed')).not.toContainText(first.message)
})

test('the dialog keeps its text, speaks plainly, and waives many; the history opens that state', async ({
  page,
  errors,
}) => {
  await page.goto('/readiness?distro=installed&release=only')
  await page.getByRole('button', { name: 'Waive several…' }).click()
  const dialog = page.getByRole('dialog')
  const submit = dialog.getByRole('button', { name: 'Waive', exact: true })
  await dialog.getByLabel('Access token').fill(TOKEN)
  await dialog.getByRole('button', { name: 'Select all' }).click()
  await dialog.getByLabel('Reason').fill(' ')
  await submit.click()
  await expect(dialog.getByRole('alert')).toHaveText('Reason: say why the release can ship with this.')

  await dialog.getByLabel('Reason').fill('Known since the first upload')
  await dialog.getByLabel('Bug', { exact: true }).fill('https://bugs.example.org/7')
  await page.mouse.click(2, 2)
  await page.route('**/waivers/batch*', (route) => route.abort(), { times: 1 })
  await submit.click()
  await expect(dialog.getByRole('alert')).toContainText('The server does not answer')
  expect(errors.splice(0)).toEqual([expect.stringContaining('400'), expect.stringContaining('ERR_FAILED')])
  await expect(dialog.getByLabel('Reason')).toHaveValue('Known since the first upload')
  await expectAccessible(page)
  await submit.click()
  await expect(region(page, 'Answer')).toContainText('only is ready to ship')
  await expect(region(page, 'Decisions')).toContainText(/release-team waived \d+ findings/)

  await page.getByRole('link', { name: 'Waivers and policy' }).click()
  await expect(page.getByRole('link', { name: 'https://bugs.example.org/7' }).first()).toBeVisible()
  await page.getByRole('button', { name: 'Revoke…' }).last().click()
  await dialog.getByRole('button', { name: 'Revoke' }).click()
  await expect(dialog).toHaveCount(0)
  await page.getByRole('link', { name: 'Readiness' }).click()
  await region(page, 'Verdict history')
    .getByRole('link', { name: /: ready/ })
    .click()
  await expect(region(page, 'Answer')).toContainText('only was ready on')
  await expect(region(page, 'Past state')).toContainText('Today, only is blocked')
  await region(page, 'Waived').getByRole('button').first().click()
  await expect(region(page, 'Waived')).toContainText('Known since the first upload')
  await expect(page.getByRole('button', { name: /^(Waive|Revoke).*…/ })).toHaveCount(0)
  await expectAccessible(page)
})
