import { cpus } from 'node:os'
import { resolve } from 'node:path'
import { downloadPackages } from '../debian-packages'
import { benchCompat } from './compat'
import { benchFirstStart } from './first-start'
import { benchGate } from './gating'
import { benchHistory } from './history'
import { benchImage } from './images'
import { benchMemory } from './memory'
import { benchPull } from './pulling'
import { benchDiff, benchHeaders } from './scanning'
import { benchServing } from './serving'
import { benchSolving } from './solving'

const PARTS = {
  start: benchFirstStart,
  diff: benchDiff,
  headers: benchHeaders,
  memory: benchMemory,
  image: benchImage,
  compat: benchCompat,
  pull: benchPull,
  history: benchHistory,
  serving: benchServing,
  gate: benchGate,
  solve: benchSolving,
}
const WITHOUT_PACKAGES = ['start', 'image', 'history', 'solve']

const [folder, ...asked] = process.argv.slice(2)
if (!folder || asked.some((part) => !(part in PARTS))) {
  throw new Error(`Usage: npm run bench -- DOWNLOAD_FOLDER [${Object.keys(PARTS).join('|')}]...`)
}
if (asked.length === 0 || !asked.every((part) => WITHOUT_PACKAGES.includes(part)))
  await downloadPackages(resolve(folder))

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}\n`)
console.log('| Work | Figure | Baseline | Goal | Holds |\n| --- | --- | --- | --- | --- |')
for (const [name, run] of Object.entries(PARTS))
  if (asked.length === 0 || asked.includes(name)) await run(resolve(folder))
