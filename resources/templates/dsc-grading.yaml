# High against low grade from how texture changes as a contrast bolus passes.
# After Jeong et al., Quantitative Imaging in Medicine and Surgery, 2019. See docs/reference/methods/dsc-grading.md.
name: dsc-grading
question: Does the change of texture during a DSC series tell high-grade glioma from low-grade?
seed: 1

# The series is rigidly registered to the scan on which the tumour was outlined, usually FLAIR.
sequences: [dsc]

outcome:
  use: classes
  variable: grade
  classes:
    - { name: low, values: [LGG, LG, 1, 2, I, II, G1, G2] }
    - { name: high, values: [HGG, HG, 3, 4, III, IV, G3, G4] }

regions:
  - { name: tumour, use: labels }
  # The outline mirrored across the midline, less what lies outside the brain or in tumour.
  # The viewer's mirror tool shifts it for one patient; shiftMm shifts it for all.
  - { name: normal, use: mirror, of: tumour }

features:
  discretise: { bins: 32 }
  images:
    - families:
        - { use: statistics, percentiles: [5, 25, 75, 95] }
        - { use: histogram, features: [entropy, uniformity], percentileAreas: [10, 25, 50, 75, 90] }
        - use: glcm
          dimensions: 2.5D
          directions: apart
          distances: [1, 4]
          features: &cooccurrence [contrast, corr, energy, joint_entr, inv_diff, clust_shade]
        - { use: glcm, directions: apart, features: *cooccurrence }
        - { use: glrlm, dimensions: 2.5D }
        - { use: ngtdm, dimensions: 2.5D }
        - { use: ngtdm }
        - {
            use: morphology,
            features: [volume, area_mesh, sphericity, pca_elongation, pca_flatness],
          }
    - filter: { use: local-sd, windowVoxels: 3 }
      families: &local [{ use: statistics, features: [mean, median, sd, max] }]
    - { filter: { use: local-range, windowVoxels: 3 }, families: *local }
    - { filter: { use: local-entropy, windowVoxels: 3, greyLevels: 32 }, families: *local }

measurements:
  # Every time point is a row. The baseline is detected; to set it, add baselineFrames: [2, 9]
  # here, or name a clinical variable in baselineVariable to set it patient by patient.
  - { use: frames, sequences: [dsc], columns: '{region}_{feature}' }
  # Maps of blood volume, peak height and signal recovery can be measured too:
  # - { use: perfusion, name: maps, features: { families: [{ use: statistics }] } }

# With T and N the tumour's and the normal region's features, and 0 the baseline:
# 1 T; 2 T - T0; 3 D = T - N; 4 R = T / N; 5 D - D0; 6 D / D0; 7 R / R0.
deltas: { over: frames, of: tumour, normal: normal, lists: [1, 2, 3, 4, 5, 6, 7] }

analysis:
  arms:
    - { name: list 1, features: ['list1_*'] }
    - { name: list 2, features: ['list2_*'] }
    - { name: list 3, features: ['list3_*'] }
    - { name: list 4, features: ['list4_*'] }
    - { name: list 5, features: ['list5_*'] }
    - { name: list 6, features: ['list6_*'] }
    - { name: list 7, features: ['list7_*'] }
  models:
    - name: random forest
      selectors:
        - use: intersection
          of: [{ use: t-test, alpha: 0.05, correction: none }, { use: lasso, penalty: 0.1 }]
        - { use: correlation }
        # To keep only the features whose addition raises accuracy in inner folds:
        # - { use: positive }
      learner: { use: random-forest, trees: 50 }
      tune: [{ entry: correlation, parameter: threshold, values: [0.9, 0.7, 0.5] }]
  # A patient's class is the vote of their time points, and then of the seven lists.
  combine: { rows: majority, arms: vote, vote: mean }
  inner: { folds: 3, metric: accuracy }
  validation: [{ use: leave-one-out }]
  # The paper selected features before validating. Set this to see what that adds.
  audit: false
