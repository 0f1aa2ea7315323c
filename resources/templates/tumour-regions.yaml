# A first study: tell necrosis, oedema and enhancing tumour apart from their appearance.
# It needs only scans and a label map. Every setting is described in docs/reference/study.md.
name: tumour-regions
question: Can intensity, shape and texture tell necrosis, oedema and enhancing tumour apart?
seed: 1

# Each is used if most patients have it.
optionalSequences: [t1ce, flair, t1, t2]

# What the values of the label map mean, unless the cohort has named them already.
# Also brats-2023, or a name for each value: { 1: necrosis, 2: oedema, 3: enhancing }
labels: brats

# Each of these regions of each patient is one sample. A patient's samples stay in one fold.
outcome: { use: labels, labels: [necrosis, oedema, enhancing] }

features:
  # MRI's units are arbitrary, so intensities are z-scores within the brain...
  normalise: { over: brain }
  # ...and each region's range is divided into the same number of grey levels.
  discretise: { bins: 32 }
  families:
    - { use: morphology }
    - { use: statistics }
    - { use: glcm }
    - { use: glrlm }
    - { use: glszm }
    - { use: ngtdm }
    - { use: ngldm }

analysis:
  # Imputation, scaling and selection are fitted within each training fold.
  # The headline is that of choosing between these two in inner folds.
  models:
    - name: logistic regression
      selectors: [{ use: anova, atLeast: 5, atMost: 30 }]
      learner: { use: logistic, l1Ratio: 0, penalty: 0.05 }
    - name: random forest
      selectors: [{ use: anova, atLeast: 5, atMost: 30 }]
      learner: { use: random-forest, trees: 200 }
  validation: [{ use: k-fold, folds: 5, repeats: 3 }]
