# Short against long survival from the texture of 13 regions of pre-operative FLAIR.
# After Heydari, MSc thesis, University of Alberta, 2009. See docs/reference/methods/gbm-survival.md.
name: gbm-survival
question: Does the texture of pre-operative FLAIR tell short survival from long?
seed: 1

sequences: [flair]
outcome: { use: survival }
optionalCovariates: [age, sex]

# Widths are fractions of the tumour's greatest depth, or the brain's, within each slice.
# Hemispheres come from the estimated mid-sagittal plane.
regions:
  - { name: brain, use: brain }
  # All abnormal tissue, oedema included. A stray speck would grow a ring of its own, so it is dropped.
  - { name: inner, use: labels, within: brain, leastIslandShare: 0.02 }
  - { name: brain&notum, use: difference, of: brain, without: inner }
  - { name: border, use: border, of: inner, width: 0.4, unit: depth, within: brain }
  - { name: outer, use: ring, of: inner, width: 0.4, unit: depth, within: brain }
  - { name: rim, use: rim, of: brain, width: 0.3, unit: depth, within: brain&notum }
  - { name: rim&outer, use: intersection, of: [rim, outer] }
  - { name: ipsirim, use: intersection, of: [rim, ipsibrain] }
  - { name: ipsirim&outer, use: intersection, of: [ipsirim, outer] }
  - { name: contrarim, use: intersection, of: [rim, contrabrain] }
  - { name: ipsibrain, use: hemisphere, side: ipsilateral }
  - { name: ipsibrain&notum, use: difference, of: ipsibrain, without: inner }
  - { name: contrabrain, use: hemisphere, side: contralateral }

# 35 values a region: three statistics of 11 images, and two of the co-occurrence matrix.
# For the thesis's standardised variant, set zScore to true in the three filtered images.
features:
  families:
    - { use: statistics, features: [mean, sd, entropy], discretise: { bins: 100 } }
  images:
    - families:
        - { use: statistics, features: [mean, sd, entropy], discretise: { bins: 100 } }
        - use: glcm
          features: [energy, contrast]
          dimensions: 2D
          offsets: [[0, -1, 0], [-1, 0, 0]] # up and left, as a radiologist sees the slice
          discretise: { width: 8, from: 0 } # 32 levels of the whole slice's 0 to 255
    - { filter: { use: local-entropy, windowVoxels: 9, range: [0, 255] }, zScore: false }
    - { filter: { use: local-sd, windowVoxels: 9 }, zScore: false }
    - { filter: { use: mr8 }, zScore: false }

measurements:
  # The slice with most tumour and its two neighbours. A feature is its maximum over the three.
  - use: slices
    count: 3
    gapMm: 5
    combine: maximum
    field: { pixels: 258, spacingMm: 0.93 } # a 240 mm field of view
    rescaleTo: 255
    # Squared differences. With the 13 regions they make 20 x 35 = 700 features.
    comparisons:
      - { of: inner, with: outer }
      - { of: inner, with: brain&notum }
      - { of: brain, with: brain&notum }
      - { of: ipsibrain, with: contrabrain }
      - { of: ipsibrain&notum, with: contrabrain }
      - { of: ipsirim&outer, with: contrarim }
      - { of: ipsirim, with: contrarim }
    # The thesis's names, such as mr7-entropy-contrarim.
    columns: '{feature}-{region}'
    rename:
      - [original_cm_energy_2D_avg_A_R, glcm-eng]
      - [original_cm_contrast_2D_avg_A_R, glcm-cont]
      - [original, raw]
      - [local-entropy, localent]
      - [local-sd, localstd]
      - [_stat_sd, -std]
      - [_stat_, '-']
  # The tumour's volume, its greatest diameter, and its share across the midline.
  - use: geometry
    regions: [inner]
    columns: '{feature}'
    rename: [[diameter, maxdiam]]

analysis:
  # The more probable class is predicted. Remove this line to choose a threshold in each fold.
  threshold: { use: fixed, value: 0.5 }
  # The thesis's 30 weeks. Write "mixture" to have the cohort's survival times propose a cut.
  # Patients censored before the cut are left out and counted.
  survivalCut: 210
  models:
    # As in the thesis, age and sex compete with the texture features.
    - { name: C4.5, covariates: compete, selectors: [{ use: cfs }], learner: { use: c45 } }
    - name: linear SVM
      covariates: compete
      selectors: [{ use: cfs }]
      learner: { use: svm, kernel: linear }
  validation: [{ use: k-fold, folds: 10, repeats: 10 }]
