import { useQueries, useQuery } from '@tanstack/react-query'
import { useMemo } from 'react'
import type { Scan, StoredSegmentation } from '../../main/contract/cohort'
import type { SourceMask } from '../../main/contract/preprocessing'
import { frameOf, sourceExam } from '../../main/rules/source-exam'
import type { ViewedExam } from '../../main/contract/viewing'
import { adjustedGrid } from '../../main/engine/editing/adjust'
import { usualWindow } from '../../main/engine/editing/appearance'
import { focusOf, uprightGrid } from '../../main/engine/editing/slices'
import { along } from '../../main/engine/editing/vectors'
import { boxGrid } from '../../main/engine/image/box'
import { indexToWorld, sameGrid } from '../../main/engine/image/geometry'
import { canonicalGrid, sliceAxisOf } from '../../main/engine/image/orient'
import { type Grid, type Segmentation, type Vec3, vec3 } from '../../main/engine/image/volume'
import { useEditor } from './editing/editor'
import type { Picture } from './picture'
import { type Placement, usePlacements } from './use-placements'
import { useView, type View } from './view'
import { labelsQuery, type LoadedScan, scanQuery } from './volumes'

export interface Scene {
  /** The grid whose slices the panes show. */
  readonly grid: Grid
  /** The size that fills a pane at zoom 1: left to right, front to back and foot to head. */
  readonly extentMm: Vec3
  readonly centreMm: Vec3
  readonly cursorMm: Vec3
  readonly main: Picture
  /** Every sequence that is on screen. */
  readonly pictures: readonly Picture[]
  readonly moving: Picture | null
  readonly overlays: readonly Picture[]
  /** The scan that the labels lie on, and that the others are aligned with. */
  readonly frame: Scan
  readonly segmentation: Segmentation | null
}

export function shownScan(
  { exam: { scans } }: ViewedExam,
  { sequence }: Pick<View, 'sequence'>,
): Scan {
  return scans.find((scan) => scan.sequence === sequence) ?? scans[0]
}

export function shownVersion(
  { exam, versions }: ViewedExam,
  { segmentationId }: Pick<View, 'segmentationId'>,
): StoredSegmentation | undefined {
  return versions.find(({ id }) => id === segmentationId) ?? exam.segmentations.at(0)
}

/** The scan that a mask lies on or, with none, the exam's reference. */
export function frameScan(viewed: ViewedExam, mask?: Pick<SourceMask, 'grid' | 'sequence'>): Scan {
  const { exam, patient } = viewed
  return shownScan(viewed, frameOf(sourceExam({ code: patient.code, exams: [exam] }, exam), mask))
}

/** The chosen sequence comes first. */
export function sequencesOnScreen(viewed: ViewedExam, view: View): string[] {
  const others = view.layout === 'sequences' ? viewed.exam.scans : []
  return [...new Set([shownScan(viewed, view), ...others].map(({ sequence }) => sequence))]
}

/** The overlays, or null if they were made for other sequences, where they would mislead. */
export function fittingOverlays(viewed: ViewedExam, view: View): View['overlays'] {
  const made = view.overlays?.prepared.scans.map(({ sequence }) => sequence) ?? []
  const shown = sequencesOnScreen(viewed, view)
  const isOfChosen = view.overlays?.kind !== 'maps' || made[0] === shown[0]
  return isOfChosen && shown.every((sequence) => made.includes(sequence)) ? view.overlays : null
}

type Source = Pick<Picture, 'name' | 'key' | 'prepared'> & { role: 'scan' | 'moving' | 'overlay' }

function sourcesOf(viewed: ViewedExam, view: View): Source[] {
  const { comparison, layout } = view
  const overlays = fittingOverlays(viewed, view)
  const prepared = (comparison ?? overlays)?.prepared
  const source = (name: string, role: Source['role']): Source => {
    const { key } = shownScan(viewed, { sequence: name })
    const ready = prepared?.scans.find(({ sequence }) => sequence === name)?.key ?? key
    return { name, role, key: ready, prepared: ready !== key }
  }
  if (comparison) {
    return [source(comparison.prepared.reference, 'scan'), source(comparison.sequence, 'moving')]
  }
  const scans = layout === 'sequences' ? viewed.exam.scans : [shownScan(viewed, view)]
  const items = overlays?.items.filter(({ name }) => view.overlayNames.includes(name)) ?? []
  return [
    ...scans.map(({ sequence }) => source(sequence, 'scan')),
    ...items.map((item) => ({ ...item, role: 'overlay' as const, prepared: true })),
  ]
}

function pictureOf(source: Source, scan: LoadedScan, view: View, placement: Placement): Picture {
  const { comparison, ranges, frame } = view
  const grid =
    source.role === 'moving' && comparison
      ? adjustedGrid(scan.grid, comparison.prepared.grid, comparison.adjustment)
      : (placement.grid ?? scan.grid)
  const usual = source.role === 'overlay' ? scan.range : usualWindow(scan.range)
  const volume = { grid, voxels: scan.frames[Math.min(frame, scan.frames.length - 1)] }
  const { isByHeader } = placement
  return { ...source, scan, volume, isByHeader, range: ranges.get(source.key) ?? usual }
}

/** Loads the volumes that the view needs. The scene is null until all have loaded. */
export function useScene(viewed: ViewedExam): { scene: Scene | null; error: Error | null } {
  const view = useView()
  const session = useEditor(({ session }) => session)
  const sources = sourcesOf(viewed, view)
  const version = shownVersion(viewed, view)
  const prepared = (view.comparison ?? fittingOverlays(viewed, view))?.prepared
  const movedKey = prepared?.segmentationKey
  const frame = frameScan(
    viewed,
    session
      ? { grid: session.segmentation.grid, sequence: session.header.sequence }
      : version && { grid: version.summary.grid, sequence: version.sequence },
  )
  // Scans that were prepared lie on one grid already.
  const unprepared = prepared ? [] : sequencesOnScreen(viewed, view)
  const placementOf = usePlacements(viewed, unprepared, frame.sequence)
  const labelKeys = version && !session ? [movedKey ?? version.key] : []
  // Two sequences can be one and the same volume.
  const keys = [...new Set(sources.map(({ key }) => key))]
  const scans = useQueries({ queries: keys.map(scanQuery) })
  // The reference decides the scale and the centre, so that changing the sequence moves nothing.
  const reference = useQuery(scanQuery(frame.key))
  // A study may use another reference scan, on a different grid.
  const isElsewhere = prepared && !sameGrid(prepared.grid, frame.summary.grid)
  const labelLoads = useQueries({ queries: labelKeys.map(labelsQuery) })
  const stored = labelLoads.at(0)?.data
  const labels = version?.summary.labels
  const segmentation = useMemo(
    () => session?.segmentation ?? (stored && labels ? { ...stored, labels } : null),
    [session?.segmentation, stored, labels],
  )
  const unplaced = view.cursorMm ? null : segmentation
  const focusMm = useMemo(
    () => unplaced && focusOf(unplaced, sliceAxisOf(unplaced.grid, 'axial')),
    [unplaced],
  )

  const loads = [...scans, ...labelLoads]
  const error = loads.find(({ error }) => error)?.error ?? null
  if (reference.isPending || loads.some(({ data }) => !data)) return { scene: null, error }
  const inRole = (role: Source['role']): Picture[] =>
    sources
      .filter((source) => source.role === role)
      .map((source) =>
        pictureOf(
          source,
          scans[keys.indexOf(source.key)].data as LoadedScan,
          view,
          placementOf(source.name),
        ),
      )
  const pictures = inRole('scan')
  const main = pictures.find(({ name }) => name === view.sequence) ?? pictures[0]
  const own = main.volume.grid
  const framed = reference.data && !isElsewhere ? reference.data : { ...main.scan, grid: own }
  const filled = canonicalGrid(boxGrid(framed.grid, framed.box))
  const middleMm = indexToWorld(
    filled,
    vec3((axis) => (filled.size[axis] - 1) / 2),
  )
  const viewing = view.upright ? uprightGrid(own, Math.min(...own.spacingMm)) : own
  const scene: Scene = {
    grid: session?.segmentation.grid ?? viewing,
    extentMm: vec3((axis) => filled.size[axis] * filled.spacingMm[axis]),
    centreMm: along(middleMm, view.panMm),
    cursorMm: view.cursorMm ?? focusMm ?? middleMm,
    main,
    pictures,
    moving: inRole('moving').at(0) ?? null,
    overlays: inRole('overlay'),
    frame,
    segmentation,
  }
  return { scene, error }
}
