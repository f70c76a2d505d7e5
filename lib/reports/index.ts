import { junitReport } from './junit'
import { markdownReport } from './markdown'
import { sarifReport } from './sarif'
import { textReport } from './text'

export const REPORTS = { text: textReport, markdown: markdownReport, junit: junitReport, sarif: sarifReport }
