export interface ReportJobs {}
