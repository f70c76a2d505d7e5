import { testExamples } from '@/test/support/version-oracle'
import { compareEopkgVersions, compareVersionsFirst } from './version-order'

testExamples(compareEopkgVersions, '7.0-9 < 6.4_rc1-10 < 6.4-10 < 6.10-10 < 5.7-11')
testExamples(compareVersionsFirst, '5.7-11 < 6.4-9 < 6.4-10 < 7.0-1')
