export interface AnalysisJobs {}
