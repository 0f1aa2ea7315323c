import * as z from 'zod'

// The content policy forbids `eval`, which zod would try as soon as a schema is made.
z.config({ jitless: true })
