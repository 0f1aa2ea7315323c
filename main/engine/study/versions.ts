import { featureVersions } from '../features/versions'
import { regionVersions } from '../regions/settings'
import { type Versioned, type Versions, versionsOf } from '../table'
import { partsOf, type Protocol } from './protocol'

/**
 * The version of the code that all measurements share: samples, margins, comparisons, merged rows
 * and deltas.
 */
const measuring: Versioned = { id: 'measuring', version: 1 }

/** The versions of the code that takes a prepared exam to this protocol's features. */
export function protocolVersions(protocol: Protocol): Versions {
  const parts = partsOf(protocol)
  const extracting = parts.filter(({ kind }) => kind.reads !== 'nothing')
  return {
    ...versionsOf('shared', [measuring]),
    ...regionVersions(protocol.regions),
    ...versionsOf(
      'measurement',
      parts.map(({ kind }) => kind),
    ),
    ...Object.fromEntries(
      extracting.flatMap(({ features }) => Object.entries(featureVersions(features))),
    ),
  }
}
