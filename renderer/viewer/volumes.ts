import { queryOptions, type UseQueryOptions } from '@tanstack/react-query'
import { type Fault, fromReply } from '../../main/contract/errors'
import type { Packed, PackedScan } from '../../main/contract/viewing'
import type { Range } from '../../main/engine/editing/appearance'
import { unpack, unpackLabels } from '../../main/engine/editing/packing'
import type { Box } from '../../main/engine/image/box'
import type { Segmentation, Series } from '../../main/engine/image/volume'

export interface LoadedScan extends Series {
  /** The part that is not empty. */
  readonly box: Box
  readonly range: Range
}

async function fetchPacked<Body extends Packed>(address: string): Promise<Body> {
  const response = await fetch(address)
  if (!response.ok) return fromReply({ ok: false, fault: (await response.json()) as Fault })
  const header = JSON.parse(decodeURIComponent(response.headers.get('x-voxels') ?? '')) as Body
  return { ...header, bytes: new Uint8Array(await response.arrayBuffer()) }
}

// Volumes are large, so they are freed soon after they leave the screen, and never deep-compared.
const cacheOptions = { gcTime: 20_000, structuralSharing: false }

type Loading<Data> = UseQueryOptions<Data, Error, Data, string[]>

export function scanQuery(key: string): Loading<LoadedScan> {
  const queryFn = async (): Promise<LoadedScan> => {
    const packed = await fetchPacked<PackedScan>(`/voxels/${key}`)
    const { grid, box, range, secondsPerFrame } = packed
    return { grid, box, range, secondsPerFrame, frames: unpack(packed) }
  }
  return queryOptions({ ...cacheOptions, queryKey: ['voxels', key], queryFn })
}

/** The result has no label names, since those are stored in the database. */
export function labelsQuery(key: string): Loading<Segmentation> {
  const queryFn = async (): Promise<Segmentation> =>
    unpackLabels(await fetchPacked(`/labels/${key}`), [])
  return queryOptions({ ...cacheOptions, queryKey: ['labels', key], queryFn })
}
