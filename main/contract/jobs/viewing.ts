export interface ViewingJobs {}
