# Radiation necrosis against recurrent tumour, from 120 texture maps of each sequence.
# After Tiwari et al., SPIE Medical Imaging 2014. See docs/reference/methods/necrosis-vs-recurrence.md.
name: necrosis-vs-recurrence
question: Does texture tell radiation necrosis from recurrent tumour, and in which sequence best?
seed: 1

sequences: [t1ce]
optionalSequences: [t2, flair]
outcome: { use: classes, variable: diagnosis }

# "auto" leaves alone the scans that arrive aligned and skull-stripped.
preprocessing:
  reference: t1ce
  registration: { mode: auto, transform: affine }
  skullStripping: { mode: auto }
  biasCorrection: { mode: auto }
  standardisation: nyul

regions: [{ name: lesion, use: labels }]

features:
  # A lesion is summarised by each map's median.
  families: [{ use: statistics, features: [median] }]
  images:
    - {} # intensity
    # Grey levels span the same range in every patient: Nyul's scale puts the brain within 0 to 1000.
    - filter: { use: haralick, range: [0, 1200] } # 13
    - filter: { use: laws-2d } # 25
    - filter: { use: laplacian-pyramid, range: [0, 1200] } # 24
    - filter: { use: gradient-orientation } # 57
    # The paper also names these:
    # - filter: { use: gabor }
    # - filter: { use: dependence }

measurements:
  # For voxel-level samples with a vote for each patient, write "use: voxels" instead.
  - use: volume
    columns: '{sequence}_{feature}'
    rename: [[original, intensity], [_stat_median, '']]

analysis:
  # The more probable class is predicted. Remove this line to choose a threshold in each fold.
  threshold: { use: fixed, value: 0.5 }
  # The ranking of all sequences together gives each sequence's score.
  arms:
    - { name: all sequences, features: ['*'] }
    - { name: '{sequence}', features: ['{sequence}_*'] }
  models:
    - name: random forest
      selectors: [{ use: pca-vip, count: 10 }]
      learner: { use: random-forest, trees: 100 }
  validation: [{ use: k-fold, folds: 3, repeats: 25 }]
  # Repeated for primary and for metastatic tumours, where the cohort has this variable.
  subgroups: [origin]
