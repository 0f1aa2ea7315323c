import * as z from 'zod'
import { step } from '../entries'
import { componentParams, principalComponents, tooLargeForAxes } from '../principal-axes'
import { valuesOf } from '../training'
import { freshName } from '../transforms/kind'
import { dot, listOf } from '../vectors'

export const pca = step({
  id: 'pca',
  doc: 'Replaces the features by their leading principal components, named pc1, pc2 and so on. Covariates stay as they are.',
  outcomes: ['classes', 'survival'],
  stage: 'optional',
  narrows: true,
  params: z.strictObject(componentParams),
  obstacle: tooLargeForAxes,
  fit(training, params) {
    const features = training.columns.filter(({ role }) => role === 'feature')
    if (features.length === 0) return {}
    const { means, axes } = principalComponents(
      valuesOf({ columns: features }),
      training.rowCount,
      params,
    )
    const taken = new Set(training.columns.map(({ name }) => name))
    const columns = axes.map(({ loadings }, i) => ({
      name: freshName(`pc${i + 1}`, taken),
      offset: 0 - dot(means, loadings),
      loadings: listOf(loadings),
    }))
    return { transform: { kind: 'project', sources: features.map(({ name }) => name), columns } }
  },
})
