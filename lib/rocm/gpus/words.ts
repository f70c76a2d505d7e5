/** A terminal's colour codes, whose escape character a paste may have lost or spelled out. */
// eslint-disable-next-line no-control-regex
const COLOUR = /(?:\x1b|\^\[|[␛\ufffd])\[[\d;]*[mK]|\[\d[\d;]*m/g

/** A pasted text without what a terminal or a web page added to it. */
export function plain(text: string): string {
  return text.replaceAll(COLOUR, '').replaceAll(/[\ufeff\u00a0]/g, ' ')
}

/** In order. They bring the many spellings of a name to one, in which a model number and its suffix are one word. */
const SPELLINGS: [RegExp, string][] = [
  [/\((tm|r)\)/g, ' '],
  [/\br[3579][ -](?=\d{4})/g, 'ryzen '],
  [/[^a-z\d/]+/g, ' '],
  [/\//g, ' / '],
  [/([a-z])(?=\d)/g, '$1 '],
  [/\b(amd|ati)\b/g, ' '],
  [/ +/g, ' '],
  [/(\d{3}) (xtx|xtb?|gre|m|s|u|h[sx]?|ge?|x(?! [1-9]\b))\b/g, '$1$2'],
  [/(\dm) xt\b/g, '$1xt'],
  [/\b(\d\d?) ?gb?\b/g, '$1gb'],
  // A CPU's tier and its business edition say nothing of its graphics.
  [/\b(ryzen|athlon|ai|max)( ([3579]|pro|plus|hx?|embedded|gold|silver)\b)+/g, '$1'],
  [/\bhx (?=\d{3}\b)/g, 'ai '],
]

/** Words that say which line of products a model number is of. */
export const SERIES = new Set(['rx', 'wx', 'pro', 'hd', 'ryzen', 'athlon', 'mi'])

/** In a list such as "RX 470/480/570", each model gets the series of the first. */
export function wordsOf(text: string): string[] {
  const spelled = SPELLINGS.reduce((done, [pattern, by]) => done.replaceAll(pattern, by), text.toLowerCase())
  const words = spelled.split(' ').filter(Boolean)
  let series: string[] = []
  return words.flatMap((word, index) => {
    if (SERIES.has(word)) series = [word]
    if (word !== '/') return word
    return /^\d/.test(words[index + 1] ?? '') ? series : []
  })
}
