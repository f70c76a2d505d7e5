import { isExpected, lineOracle, testVersionOrder } from '@/test/support/version-oracle'
import { comparePacmanVersions } from './version-order'

testVersionOrder(comparePacmanVersions, {
  examples: `1.0a-1 < 1.0beta-1 < 1.0rc1-1 < 1.0-1 = 0:1_00-1 < 1.0-1.1 < 1.0-2 < 1.0.a-1 < 1.0~rc1-1 < 1.0.1-1 < 1.10-1
    < 1..0-1 < 99999999999999999998-1 < 99999999999999999999-1 < 1:0.1-1`,
  generated: /^([01]:)?[019aZ._+~]{0,4}[019aZ]-[12](\.[01])?$/,
  oracle: isExpected('vercmp', '1', '1')
    ? lineOracle('sh', '-c', 'while read -r a b; do vercmp "$a" "$b"; done')
    : null,
})
