import { isExpected, lineOracle, testVersionOrder } from '@/test/support/version-oracle'
import { compareDebianVersions } from './version-order'

const SCRIPT = `while read -r a b; do
  if dpkg --compare-versions "$a" lt "$b"; then echo -1; elif dpkg --compare-versions "$a" eq "$b"; then echo 0; else echo 1; fi
done`

testVersionOrder(compareDebianVersions, {
  examples: `1.01 = 0:1.1 = 1.1-0 < 5.3.3+dfsg-2~deb12u1 < 5.3.3+dfsg-2 < 5.9-1 < 5.10~~-1 < 5.10~rc1-1 < 5.10-1 < 5.10-1+b1
    < 5.10rc1-1 < 5.10.1-1 < 99999999999999999998 < 99999999999999999999 < 1:1.0-1`,
  generated: /^([01]:)?[01][019aZ.+~]{0,4}(-[01a.+~]{1,2}){0,2}$/,
  oracle: isExpected('dpkg', '--version') ? lineOracle('sh', '-c', SCRIPT) : null,
})
