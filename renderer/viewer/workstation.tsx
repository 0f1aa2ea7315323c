import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { ViewedExam } from '../../main/contract/viewing'
import { between } from '../../main/engine/editing/vectors'
import { anySynthetic } from '../../main/rules/people'
import { queryClient, useWork } from '../api/hooks'
import { closeViewer } from '../app/navigation'
import { Loading } from '../components/feedback/loaded'
import { ErrorNotice } from '../components/feedback/notice'
import { useKeys } from '../components/controls/use-keys'
import { BusySign } from './busy-sign'
import { savePicture } from './drawing/save-picture'
import { redo, setEditor, undo, useEditor } from './editing/editor'
import { editShown, hasDraft, resumeDraft, saveVersion } from './editing/sessions'
import { Panes } from './panes'
import { SidePanel } from './panels/side-panel'
import { ReadOut } from './read-out'
import { type Scene, useScene } from './scene'
import type { ViewerTarget } from './target'
import { TimeCurve } from './time-curve'
import { ToolStrip } from './tool-strip'
import { tools } from './tools'
import { useSyncedOverlays } from './use-synced-overlays'
import { fitToPanes, setView, showSequence, type ToolId, useView, zoomBy } from './view'
import { ViewerHeader } from './viewer-header'
import { scanQuery } from './volumes'

/** While another sequence loads, the last scene stays up, so that the panes do not flash. */
function useLastScene(scene: Scene | null): Scene | null {
  const [last, setLast] = useState(scene)
  const id = (shown: Scene | null): unknown[] => [
    shown?.main.key,
    shown?.segmentation,
    shown?.overlays.map(({ key }) => key).join(),
    String(shown?.cursorMm),
    String(shown?.centreMm),
  ]
  if (scene && id(scene).some((part, n) => part !== id(last)[n])) setLast(scene)
  return scene ?? last
}

function resizeBrush(factor: number): void {
  setEditor(({ radiusMm }) => ({ radiusMm: Math.min(Math.max(radiusMm * factor, 0.25), 25) }))
}

export function Workstation({
  viewed,
  target,
}: {
  viewed: ViewedExam
  target: ViewerTarget
}): ReactNode {
  const loaded = useScene(viewed)
  const scene = useLastScene(loaded.scene)
  useSyncedOverlays(viewed)
  const panesRef = useRef<HTMLDivElement>(null)
  const { mutate: run, isPending } = useWork((action: () => Promise<void>) => action())

  function choose(tool: ToolId): void {
    const take = (): void => {
      setView({ tool, sketch: null, ...(tools[tool].edits && { tab: 'segment' }) })
      tools[tool].onSelected?.()
    }
    if (!tools[tool].edits || useEditor.getState().session) take()
    else if (!isPending)
      run(() => (hasDraft(viewed) ? resumeDraft(viewed) : editShown(viewed)).then(take))
  }

  const open = useEffectEvent(() => {
    const isFromSegmenter = viewed.exam.segmentations.at(0)?.summary.segmenter !== undefined
    if (target.comparison) setView({ comparison: target.comparison, tab: 'align' })
    else if (target.mend) choose(isFromSegmenter ? 'scribble' : 'brush')
    else if (hasDraft(viewed)) run(() => resumeDraft(viewed))
    else if (target.study) setView({ tab: 'overlay', overlaySource: 'study-regions' })
  })
  useEffect(() => open(), [])

  const onFirstScene = useEffectEvent(() => {
    // Fix the cursor's position, so that it no longer follows the labels.
    if (scene) setView({ cursorMm: scene.cursorMm })
    panesRef.current?.querySelector<HTMLElement>('.pane')?.focus()
    return setTimeout(() => {
      const still = viewed.exam.scans.filter(({ summary }) => summary.frames === 1)
      for (const { key } of still) void queryClient.prefetchQuery(scanQuery(key))
    }, 1500)
  })
  const shown = scene !== null
  useEffect(() => {
    const timer = shown ? onFirstScene() : undefined
    return () => clearTimeout(timer)
  }, [shown])

  const save = (): void => {
    const { session, unsaved } = useEditor.getState()
    if (session && unsaved && !isPending) run(() => saveVersion(session))
  }
  const zoom = (factor: number): void => {
    if (scene) zoomBy(factor, between(scene.centreMm, scene.cursorMm))
  }
  useKeys({
    ...Object.fromEntries(
      Object.entries(tools).map(([id, { key }]) => [key, () => choose(id as ToolId)]),
    ),
    ...Object.fromEntries(
      viewed.exam.scans.map(({ sequence }, n) => [n + 1, () => showSequence(sequence)]),
    ),
    L: () => setView(({ labelsShown }) => ({ labelsShown: !labelsShown })),
    '0': fitToPanes,
    '+': () => zoom(1.25),
    '=': () => zoom(1.25),
    '-': () => zoom(0.8),
    '[': () => resizeBrush(0.8),
    ']': () => resizeBrush(1.25),
    Delete: () => setView(({ rulers }) => ({ rulers: rulers.slice(0, -1) })),
    'Ctrl+Z': undo,
    'Ctrl+Y': redo,
    'Ctrl+Shift+Z': redo,
    'Ctrl+S': save,
    Escape: () => (useView.getState().sketch ? setView({ sketch: null }) : closeViewer()),
  })

  const dynamic =
    scene && [scene.main, ...scene.pictures].find(({ scan }) => scan.frames.length > 1)
  return (
    <div className="viewer">
      <ViewerHeader
        viewed={viewed}
        target={target}
        onSavePicture={() =>
          run(async () => {
            if (panesRef.current)
              await savePicture(panesRef.current, anySynthetic([viewed.patient.code]))
          })
        }
      />
      <ToolStrip onChoose={choose} />
      <div className="viewer-stage">
        <ErrorNotice error={loaded.error} />
        <BusySign />
        {scene ? (
          <Panes ref={panesRef} viewed={viewed} scene={scene} />
        ) : (
          !loaded.error && <Loading />
        )}
        {dynamic && <TimeCurve picture={dynamic} cursorMm={scene.cursorMm} />}
        {scene && <ReadOut scene={scene} />}
      </div>
      <SidePanel viewed={viewed} target={target} scene={scene} />
    </div>
  )
}
