import * as z from 'zod'

export const condition = z.strictObject({
  field: z
    .string()
    .describe('A variable, an endpoint (its days), a sequence, "mask" or "patient".'),
  is: z
    .enum(['=', '!=', '<', '<=', '>', '>=', 'contains', 'present', 'missing'])
    .describe('The comparison. A missing value passes none but "missing".'),
  values: z
    .array(z.union([z.string(), z.number()]))
    .default([])
    .describe(
      'What to compare with. "=" and "contains" take any of several, and "!=" none of them.',
    ),
})

export type Condition = z.output<typeof condition>
