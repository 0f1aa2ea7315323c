export interface PreprocessingJobs {}
