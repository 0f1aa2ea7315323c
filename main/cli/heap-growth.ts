/**
 * By default V8 lets its heap grow to several times what was live at the last collection, which
 * multiplies whatever a large cohort holds. Collecting sooner costs no time that can be measured.
 */
export const heapGrowthFlag = '--heap-growing-percent=20'
