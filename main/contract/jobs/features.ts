export interface FeatureJobs {}
