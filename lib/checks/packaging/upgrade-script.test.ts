import { expect, test } from 'vitest'
import { scanPaths } from '@/ingest/scan'
import { scratchSpace } from '@/test/fixtures/files'
import { archPackage } from '@/test/fixtures/packages'
import { findings } from '@/test/support/facts'
import { packed } from '@/test/support/installed'

const CONF = 'etc/ld.so.conf.d/rocm.conf'

test("the old package's script removes what the new one ships, unless that makes up for it", async () => {
  const old = await packed('hsa-rocr', { version: '1', control: { postrm: `rm -f /${CONF}` } })
  const found = async (postinst) =>
    findings(
      'upgrade-script',
      [await packed('hsa-rocr', { version: '2', files: { [CONF]: '/opt/lib\n' }, postinst })],
      [old],
    )
  expect(await found(undefined)).toMatchObject([{ kind: 'removes', severity: 'blocker', items: [`/${CONF}`] }])
  expect(await found(`dpkg --compare-versions "$2" ge 2 || echo /opt/lib > /${CONF}`)).toEqual([])
})

test('pacman calls post_install only once', async () => {
  const scratch = scratchSpace()
  const made = async (version, more = '') => {
    const files = {
      '.INSTALL': `post_install() {\n ln -sfn rocm-${version} /opt/rocm\n}\n${more}`,
      [`opt/rocm-${version}/a`]: 'text',
    }
    return (
      await scanPaths([
        scratch.file('a.pkg.tar.gz', archPackage({ name: 'rocm-core', version: `${version}-1`, files }, 'gzip')),
      ])
    ).builds
  }
  const old = await made('6.3')
  expect(findings('upgrade-script', await made('6.4'), old)).toMatchObject([{ kind: 'stale', items: ['/opt/rocm'] }])
  expect(findings('upgrade-script', await made('6.4', 'post_upgrade() { post_install; }'), old)).toEqual([])
  scratch.remove()
})
