export interface ModelJobs {}
