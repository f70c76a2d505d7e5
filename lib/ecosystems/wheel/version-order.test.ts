import { isExpected, lineOracle, testExamples, testVersionOrder } from '@/test/support/version-oracle'
import { comparePep440Versions } from './version-order'

const SCRIPT = `
import sys
from packaging.version import Version
for line in sys.stdin:
    a, b = map(Version, line.split())
    print((a > b) - (a < b))`

const PYTHON = '/usr/bin/python3'

testVersionOrder(comparePep440Versions, {
  examples: `6.4.1 < 7.0.0.dev0 < 7.0.0.dev0+abc < 7.0.0a20250901 < 7.0.0b1 < 7.0.0rc1.dev1 < 7.0.0rc1 = v7.0-C.1 < 7.0.0rc1.post1
    < 7.0.0rc20250101 < 7.0.0 = 7 < 7.0.0+rocm < 7.0.0+rocm6.4 < 7.0.0+1 < 7.0.0.post1.dev0 < 7.0.0.post1 = 7.0.0-1
    < 7.9.0rc20251008 < 7.10.0a20251009 < 99999999999999999998 < 99999999999999999999 < 1!0.1`,
  generated:
    /^v?(0!)?1(\.[01]){0,2}([._-]?(a|alpha|b|beta|c|RC|pre|preview)[._-]?[01]?)?(-[01]|[._-]?(post|rev|r)[._-]?[01]?)?([._-]?dev[._-]?[01]?)?(\+[01aB]{1,2}([._-][01a])?)?$/,
  oracle: isExpected(PYTHON, '-c', 'import packaging') ? lineOracle(PYTHON, '-c', SCRIPT) : null,
})

testExamples(
  comparePep440Versions,
  `latest < nightly < 0 < 6.4.1 < 6.4.1-amd64 < 6.4.1-ubuntu22.04 < 6.4.1-ubuntu24.04 < 6.4.10-el9 < 7.0.0rc1 < 7.0.0rc1-linux
    < 7.0.0rc2-linux < 7.0.0~rc3 < 7.0.0 < 7.0.0-linux`,
)
