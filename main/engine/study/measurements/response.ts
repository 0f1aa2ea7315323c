import * as z from 'zod'
import { volumeMl } from '../../brain/outline'
import { lesionsOf } from '../../tumour/lesions'
import { isMeasurable, toVisitLesion, type Visit } from '../../tumour/response'
import { eachRegion, measure } from '../measurement'
import { minLesionMl } from './sizes'

export const response = measure({
  id: 'response',
  version: 1,
  doc: "The number of each region's measurable lesions. A run with no outcome also matches lesions between a patient's visits, and gives the category that the measurement thresholds of RANO 2.0 give. Steroids, clinical state and confirmation are not judged.",
  params: {
    leastMl: minLesionMl,
    minorResponse: z
      .boolean()
      .default(false)
      .describe('Whether there is a minor response, as there is for non-enhancing tumours.'),
  },
  needs: () => ['toFirstExam'],
  quantities: () => [{ name: 'measurable_lesions', title: 'number of measurable lesions' }],
  measure: (work, { leastMl }) => {
    const { toFirstExam } = work.subject.anatomy
    if (!toFirstExam) throw new Error('Response is measured against the first exam')
    const visits: Record<string, Visit> = {}
    const measured = eachRegion(work, (mask, name) => {
      const lesions = lesionsOf(mask, leastMl).map((lesion) => toVisitLesion(lesion, toFirstExam))
      visits[name] = { lesions, volumeMl: volumeMl(mask) }
      return [lesions.filter(isMeasurable).length]
    })
    return { ...measured, details: { visits } }
  },
})
