export interface TableJobs {}
