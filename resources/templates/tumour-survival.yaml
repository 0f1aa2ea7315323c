# A first survival study: a few features of the tumour, beside the patient's age.
# It needs post-contrast T1, FLAIR, a label map and survival. `gyrus demo` runs it on synthetic data.
name: tumour-survival
question: Does the appearance of the tumour predict overall survival, beyond age and volume?
seed: 1

sequences: [t1ce, flair]
outcome: { use: survival }
optionalCovariates: [age]

# What the values of the label map mean, unless the cohort has named them already.
labels: brats

regions:
  - { name: whole, use: labels }
  - { name: core, use: labels, labels: [necrosis, enhancing] }
  - { name: enhancing, use: labels, labels: [enhancing] }
  - { name: necrosis, use: labels, labels: [necrosis], extract: false }

# A small cohort can support only a few features.
features:
  # MRI's units are arbitrary, so intensities are z-scores within the brain.
  normalise: { over: brain }
  discretise: { bins: 32 }
  families:
    - { use: morphology, features: [volume, sphericity] }
    - { use: statistics, features: [mean, sd] }
    - { use: glcm, features: [contrast] }

measurements:
  - { use: volume, regions: [whole, core] }
  - { use: proportion, of: core, regions: [enhancing] }
  - { use: rim-thickness, regions: [enhancing], around: necrosis }

analysis:
  # Imputation, scaling and the model are fitted within each training fold. Age is not penalised.
  models:
    - name: elastic-net Cox regression
      learner: { use: coxnet, l1Ratio: 0.5, penalty: 0.2 }
  validation: [{ use: k-fold, folds: 5, repeats: 5 }]
