import { indexed, unsigned } from '../settings'
import { sourceType } from '../source-type'
import { repositoryConnector } from '../transport/connector'
import { firstPresent, indexBytes } from '../transport/repository'
import { compareReleases, parseEopkgIndex } from './parse'

const INDEXES = ['eopkg-index.xml.xz', 'eopkg-index.xml']

export const eopkg = sourceType('eopkg', { ...indexed, ...unsigned }, (settings, surroundings) =>
  repositoryConnector(settings, surroundings, compareReleases, async (_, readIndex) => ({
    entries: await firstPresent(
      INDEXES.map((file) => () => readIndex(file, (path, wants) => parseEopkgIndex(indexBytes(path), wants))),
    ),
    traits: { format: 'eopkg' },
  })),
)
