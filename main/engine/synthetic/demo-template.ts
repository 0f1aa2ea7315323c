/** The template of the demo's own study. Its cohort has two sites, and every other template's has one. */
export const demoTemplate = 'tumour-survival'
