import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { PROGRAM } from '../support/product'
import { expect, expectAccessible, region, test, TOKEN } from './support/test'

const cwd = process.env.PAGES_FOLDER!
const env = { ...process.env, ROCM_HEALTH_DATA: join(cwd, 'data'), DATABASE_URL: '' }
const run = (...args: string[]) =>
  spawnSync(process.execPath, [PROGRAM, ...args, '--distro', 'single', '--release', 'main'], { cwd, env }).status

test.afterAll(() => run('remove'))

test('a distro with one release is blocked everywhere until a snapshot is marked as shipped', async ({
  page,
  request,
}) => {
  const badge = async () => (await request.get('/api/v1/distros/single/releases/main/badge.svg')).text()
  for (const upload of ['one', 'two']) expect(run('ingest', upload)).toBe(0)
  expect(run('check')).toBe(1)
  expect(await badge()).toContain('blocked')

  await page.goto('/?distro=single')
  await expect(region(page, 'What changed')).toContainText(/main has \d+ new blockers? with its last upload/)
  await page.getByRole('link', { name: 'The verdict on main' }).click()
  await expect(region(page, 'Answer')).toContainText('main is blocked')
  await page
    .getByRole('button', { name: /smi_clocks_t/ })
    .first()
    .click()
  await expect(region(page, 'Blockers')).toContainText('The upload after snapshot')
  await expect(region(page, 'Blockers').getByRole('link', { name: 'smi_clocks', exact: true })).toBeVisible()

  await page.getByLabel('Baseline', { exact: true }).selectOption('@none')
  await expect(region(page, 'Answer')).toContainText('shows no blocker without a baseline')
  await expect(page.getByRole('link', { name: 'Today, main is blocked' })).toBeVisible()
  await page.goto('/readiness?distro=single&release=main')

  await region(page, 'Shipping').getByRole('button', { name: 'Mark as shipped…' }).click()
  const dialog = page.getByRole('dialog')
  await dialog.getByLabel('Access token').fill(TOKEN)
  await expectAccessible(page)
  await dialog.getByRole('button', { name: 'Mark as shipped' }).click()
  await expect(region(page, 'Answer')).toContainText('main is ready to ship')
  await expect(region(page, 'Decisions')).toContainText('Marked as shipped by release-team')
  expect(run('check')).toBe(0)
  expect(await badge()).toContain('ready')

  expect(run('releases', 'ship', '--undo')).toBe(0)
  expect(run('check')).toBe(1)
  expect(run('releases', 'ship')).toBe(0)
  expect(run('check')).toBe(0)
})
