import { MARKUP } from './support/inputs'
import { expect, expectAccessible, region, test, TOKEN } from './support/test'

test("a package's page keeps its text as text, and leads to its component", async ({ page }) => {
  await page.goto('/package?distro=example&release=second&name=librocblas0')
  await expect(region(page, 'Manifest')).toContainText(MARKUP)
  await expect(region(page, 'Manifest')).toContainText('javascript:alert(1)')
  await expect(page.locator('a[href^="javascript:"]')).toHaveCount(0)
  await expect(region(page, 'Libraries').getByRole('row', { name: /^gfx/ })).toHaveCount(2)
  await expectAccessible(page)

  await page.getByRole('link', { name: 'rocblas across distros' }).click()
  await expect(region(page, 'debian')).toContainText('librocblas4')
  await expect(region(page, 'example').getByText('rocblas_dgemm')).toHaveCount(2)
  await expectAccessible(page)
})

test('a rebuild shows its result, cause and lines per target', async ({ page }) => {
  await page.goto('/rebuilds')
  const rebuild = region(page, 'librocfft.so.0.1')
  await expect(rebuild).toContainText(/The content differs for gfx1100.*Build path.*\+\/build\/friday/)
  await rebuild.getByRole('button', { name: 'gfx1030 order only' }).click()
  await expect(rebuild).toContainText(/Symbol order.*-forward_kernel/)
  await expectAccessible(page)
})

test('the API docs need no other server, and can make a request', async ({ page, baseURL }) => {
  const origins = new Set<string>()
  page.on('request', (request) => origins.add(new URL(request.url()).origin))
  await page.goto('/api-docs')
  await page
    .getByRole('button', { name: /GET \/distros / })
    .first()
    .click()
  await page.getByRole('button', { name: 'Try it out' }).click()
  await page.getByRole('button', { name: 'Execute' }).click()
  await expect(page.locator('.live-responses-table')).toContainText('"name": "debian"')
  expect([...origins]).toEqual([baseURL])
  await expectAccessible(page)
})

test('a long answer scrolls in its box, and the example of a waiver is accepted', async ({ page, request }) => {
  await page.goto('/api-docs')
  await page
    .getByRole('button', { name: /^GET \/checks / })
    .first()
    .click()
  await page.getByRole('button', { name: 'Try it out' }).click()
  await page.getByRole('button', { name: 'Execute' }).click()
  const answer = page.locator('.live-responses-table .microlight').first()
  await expect(answer).toHaveAttribute('tabindex', '0')
  expect((await answer.boundingBox())!.height).toBeLessThan(500)

  const { paths } = await (await request.get('/api/v1/openapi.json')).json()
  const { parameters, requestBody } = paths['/distros/{distro}/releases/{release}/waivers'].post
  const [distro, release] = parameters.map(({ example }: { example: string }) => example)
  const headers = { Authorization: `Bearer ${TOKEN}` }
  const data = requestBody.content['application/json'].example
  const created = await request.post(`/api/v1/distros/${distro}/releases/${release}/waivers`, { headers, data })
  expect(created.status()).toBe(201)
  await request.delete(`/api/v1/waivers/${(await created.json()).id}`, { headers })
})

test('the API refuses a parameter that it does not know, by its name', async ({ request }) => {
  const answer = await request.get('/api/v1/distros/example/releases/second/findings?severty=blocker')
  expect(await answer.json()).toMatchObject({ status: 400, parameter: 'severty' })
})
