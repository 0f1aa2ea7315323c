import { readFileSync } from 'node:fs'
import { parse } from 'csv-parse/sync'
import { describe, expect, test } from 'vitest'
import { perfusionMaps } from '../../main/engine/perfusion/maps'
import { perfusionSettings } from '../../main/engine/perfusion/settings'
import { gridOf } from '../support/generated-image'
import { noReferenceData, referencePath } from '../support/reference-data'

const signalOf = (cell) =>
  cell
    .trim()
    .split(/\s+/)
    .map((value) => 1000 * Math.exp(-0.5 * Number(value)))

describe.skipIf(noReferenceData)("OSIPI's simulated DSC curves", () => {
  test.for([true, false])(
    'give the true blood volume, with leakage correction %s',
    (leakageCorrection) => {
      const rows = parse(readFileSync(referencePath('perfusion/osipi_dsc_reference_curves.csv')), {
        columns: true,
      })
      expect(rows).toHaveLength(14)
      const tissue = Array(50)
        .fill(rows.map((row) => signalOf(row.C_tis)))
        .flat()
      rows.forEach((row, n) => {
        // One artery in a brain of all the tissues. Against pure blood, relative volume is absolute.
        const signals = [signalOf(row.C_aif), ...tissue]
        const grid = gridOf([signals.length, 1, 1])
        const frames = signals[0].map((_, frame) =>
          Float64Array.from(signals, (signal) => signal[frame]),
        )
        const brain = { grid, voxels: new Uint8Array(signals.length).fill(1) }
        const blood = { grid, voxels: new Uint8Array(signals.length).with(0, 1) }
        const settings = perfusionSettings.parse({ leakageCorrection })
        const { maps } = perfusionMaps(
          { grid, frames, secondsPerFrame: Number(row.tr) },
          brain,
          settings,
          blood,
        )
        expect
          .soft(Math.abs(100 * maps.rcbv.voxels[n + 1] - row.cbv), row.label)
          .toBeLessThanOrEqual(1 + 0.1 * row.cbv)
      })
    },
  )
})
