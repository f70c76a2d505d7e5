import { isExpected, lineOracle, testVersionOrder } from '@/test/support/version-oracle'
import { compareRpmVersions } from './version-order'

const SCRIPT = `%{lua: for line in io.lines() do print(rpm.vercmp(line:match("(%S+) (%S+)")) .. "\\n") end}`

testVersionOrder(compareRpmVersions, {
  examples: `1.0~rc1-1 < 1.0-1 < 1.0-2.fc40 < 1.0-10.fc40 < 1.0^git1-1 < 1.0a-1 < 1.0.1-1 < 0:1.01-1 = 1_1-1 < 1.9-1 < 1.10-1
    < 99999999999999999998-1 < 99999999999999999999-1 < 1:0.1-1`,
  generated: /^([01]:)?[019aZ._+~^]{1,5}-[01a.~^]{1,2}$/,
  oracle: isExpected('rpm', '--version') ? lineOracle('rpm', '--eval', SCRIPT) : null,
})
