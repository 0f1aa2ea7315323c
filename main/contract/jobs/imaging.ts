export interface ImagingJobs {}
