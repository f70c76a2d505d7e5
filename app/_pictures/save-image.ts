/** The copy that is drawn has no style sheet, and a chart's shapes name their colours through it. */
function fixColours(shapes: SVGElement[]): void {
  for (const shape of shapes) {
    const { fill, stroke, strokeWidth } = getComputedStyle(shape)
    Object.assign(shape.style, { fill, stroke, strokeWidth })
  }
}

/** Downloads a PNG of the whole figure, with what a narrow screen has scrolled out of view. */
export async function saveImage(figure: HTMLElement, name: string): Promise<void> {
  const { toPng } = await import('html-to-image')
  const scrollers = [...figure.querySelectorAll<HTMLElement>('.overflow-x-auto')]
  const hidden = scrollers.map((each) => each.scrollWidth - each.clientWidth)
  const shapes = [...figure.querySelectorAll<SVGElement>('svg *')]
  figure.style.width = `${figure.offsetWidth + Math.max(0, ...hidden)}px`
  figure.dataset.saving = ''
  // The copy can be a fraction of a pixel larger than its box, and would be drawn with scrollbars.
  for (const { style } of scrollers) style.overflow = 'hidden'
  fixColours(shapes)
  try {
    const href = await toPng(figure, {
      pixelRatio: 2,
      skipFonts: true,
      filter: (node) => node.dataset?.unsaved === undefined,
    })
    Object.assign(document.createElement('a'), { href, download: `${name}.png` }).click()
  } finally {
    figure.style.width = ''
    delete figure.dataset.saving
    for (const { style } of scrollers) style.overflow = ''
    for (const shape of shapes) Object.assign(shape.style, { fill: '', stroke: '', strokeWidth: '' })
  }
}
