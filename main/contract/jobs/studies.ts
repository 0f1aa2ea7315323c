export interface StudyJobs {}
