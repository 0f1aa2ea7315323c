import * as z from 'zod'

const frame = z.int().min(0)

export const perfusionSettings = z.strictObject({
  baselineFrames: z
    .tuple([frame, frame])
    .refine(([first, last]) => first <= last, 'Give the earlier frame first.')
    .optional()
    .describe(
      'The first and last frames of the steady signal before the bolus, counted from 0. Detected if left out.',
    ),
  firstPassEndFrame: frame
    .optional()
    .describe("The last frame of the bolus's first pass, counted from 0. Detected if left out."),
  recoveryFrames: z
    .int()
    .min(1)
    .default(10)
    .describe('How many of the last frames are averaged as the recovered signal.'),
  leakageCorrection: z
    .boolean()
    .default(true)
    .describe(
      'Corrects blood volume for contrast agent that leaves the vessels (Boxerman, Schmainda and Weisskoff).',
    ),
  leakageFit: z
    .enum(['area-and-tail', 'least-squares'])
    .default('area-and-tail')
    .describe(
      'How the leakage model is fitted. `least-squares` is the published fit, which underestimates blood volume where transit is slow.',
    ),
  echoTimeMs: z
    .number()
    .positive()
    .default(30)
    .describe('The echo time. It scales concentration curves, and cancels out of every map.'),
})

export type PerfusionSettings = z.output<typeof perfusionSettings>

export const perfusionMapNames = ['rcbv', 'peak-height', 'signal-recovery', 'leakage'] as const

export type PerfusionMapName = (typeof perfusionMapNames)[number]
