import { unescape } from 'node:querystring'

/** Shorter parts, such as `s` or `git`, are words of the message too. */
const SHORTEST_SECRET = 4

/** Another program's message without any URL, and without any part of `url` behind its host. */
export function withoutUrl(message: string, url: string, standIn: string): string {
  const behindHost = url.replace(/^(?:\w+:\/\/)?([^/]*@)?[^/:]*(:\d+(?=\/))?/, '$1/')
  const parts = [behindHost, unescape(behindHost)]
    .flatMap((each) => each.split(/[/:@?&=#]/))
    .filter(({ length }) => length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length)
  const withoutWhole = message.replaceAll(url, standIn).replaceAll(/\w+:\/\/[^\s']+/g, standIn)
  return parts.reduce((text, part) => text.replaceAll(part, '…'), withoutWhole)
}
