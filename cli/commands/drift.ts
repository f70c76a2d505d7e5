import type { Command } from 'commander'
import { describeComponent, describeTarget, doubtAbout, shareOf } from '@/lib/output/picture-words'
import type { ComponentsPicture, Step, TargetCell, TargetsPicture } from '@/lib/resources'
import { componentsPicture } from '@/lib/views/pictures/components'
import { MOST_STEPS, type AxisQuery } from '@/lib/views/pictures/steps'
import { targetsPicture } from '@/lib/views/pictures/targets'
import { wholeNumber } from '../arguments'
import { print, printJson, table } from '@/lib/output/terminal'
import { withStore } from '../with-store'

const STEPS_ON_A_TERMINAL = 6

function heading(step: Step): string {
  const doubt = doubtAbout(step)
  return doubt ? `${step.label} (${doubt})` : step.label
}

function targetLines({ steps, rows }: TargetsPicture): string[] {
  if (rows.length === 0) return ['No GPU code is known in any of them.']
  const text = (cell: TargetCell): string =>
    cell.lost[0] ? describeTarget({ ...cell, gained: [] }) : `${shareOf(cell)}${cell.gained[0] ? '; gained' : ''}`
  return [
    'Libraries that ship code for each GPU',
    ...table([
      ['TARGET', 'FAMILY', ...steps.map(heading)],
      ...rows.map(({ processor, family, cells }) => [processor, family, ...cells.map(text)]),
    ]),
  ]
}

function componentLines({ steps, rows }: ComponentsPicture): string[] {
  const lines = rows.flatMap(({ component, cells }) =>
    steps.flatMap((step, at) => {
      const cell = cells[at]
      const isQuiet = !cell || (['same', 'absent'].includes(cell.state) && !cell.severity)
      return isQuiet ? [] : [[component, heading(step), describeComponent(cell)]]
    }),
  )
  return ['Components, the latest breaks first', ...table([['COMPONENT', 'IN', 'CHANGE'], ...lines])]
}

export function define(program: Command): void {
  program
    .command('drift')
    .description("show how a distro's GPU targets and components changed from release to release")
    .requiredOption('--distro <name>', 'the distro, such as debian')
    .option('--release <name>', "step through this release's snapshots instead")
    .option('--last <n>', 'how many releases or snapshots to show', wholeNumber(1, MOST_STEPS), STEPS_ON_A_TERMINAL)
    .option('--json', 'print both tables as JSON')
    .action((options: AxisQuery & { json?: boolean }) =>
      withStore(async (store) => {
        const targets = await targetsPicture(store, options)
        const components = await componentsPicture(store, options)
        if (options.json) return printJson({ targets, components })
        const { total, steps } = targets
        const cut =
          total > steps.length ? ['', `These are the last ${steps.length} of ${total}; --last shows more.`] : []
        print([...targetLines(targets), '', ...componentLines(components), ...cut])
      }),
    )
}
