# Necrosis, enhancement or oedema from co-occurrence texture in three planes.
# After Chaddad, Desrosiers and Toews, SPIE Medical Imaging 2016. See docs/reference/methods/gbm-phenotypes.md.
name: gbm-phenotypes
question: Can co-occurrence texture tell a glioblastoma's necrosis, enhancement and oedema apart?
seed: 1

sequences: [t1ce]
optionalSequences: [flair]

# What the values of the label map mean, unless the cohort has named them already.
labels: brats

# Each labelled region of each patient is one sample.
outcome: { use: labels, labels: [necrosis, oedema, enhancing] }

preprocessing:
  # FLAIR is registered to post-contrast T1, unless they are aligned already.
  reference: t1ce
  registration: { mode: auto, transform: rigid }

features:
  # The 8 grey levels are the image's, so a bright region has high levels and a dark one low.
  discretise: { bins: 8, over: brain }
  families:
    # 12 functions at each of 8 angles, averaged over the three planes: 96 features a sequence.
    - use: glcm
      dimensions: 2.5D
      planes: [axial, coronal, sagittal]
      averagePlanes: true
      directions: apart
      symmetric: false
      features:
        - energy
        - joint_entr # entropy
        - contrast
        - inv_diff # homogeneity
        - corr # correlation
        - clust_shade
        - joint_var # variance
        - sum_avg # average
        - inertia
        - clust_tend
        - joint_max # maximum probability
        - inv_var

measurements:
  - use: volume
    columns: '{sequence}_{feature}'
    rename: [[original_cm_, ''], [_2_5D_planes, '']]

analysis:
  # Each sequence is analysed on its own.
  arms: [{ name: '{sequence}', features: ['{sequence}_*'] }]
  models:
    - { name: LDA, learner: { use: lda } }
    - { name: naive Bayes, learner: { use: naive-bayes } }
    - { name: decision tree, learner: { use: cart, criterion: gini } }
    - { name: 10 nearest neighbours, learner: { use: knn, neighbours: 10 } }
  validation: [{ use: leave-one-out }]
