# The type of a childhood brain tumour from T1 and T2, and whether 3D texture beats 2D.
# After Fetit, Novak, Peet and Arvanitis, NMR in Biomedicine 28, 2015.
# See docs/reference/methods/texture-3d-vs-2d.md.
name: texture-3d-vs-2d
question: Does texture tell the types of tumour apart, and is 3D texture better at it than 2D?
seed: 1

optionalSequences: [t1, t2]
outcome: { use: classes, variable: diagnosis }

# The paper outlined tumours with a snake, which the viewer offers. Any segmentation will do.
regions: [{ name: tumour, use: labels }]

measurements:
  # The axial slice with most tumour: 4 directions.
  - use: slices
    name: 2d
    columns: '{name}_{sequence}_{feature}'
    features:
      # Values beyond 3 SD of the region's mean are left out, and that range is quantised to 6 bits.
      resegment: { sigma: 3 }
      discretise: { bins: 64, over: resegmentation }
      images:
        - families:
            - &histogram {
                use: histogram,
                features: [mean, var, skew, kurt, median, p10, p90],
                percentiles: [1, 99],
              }
            - use: glcm
              dimensions: 2D
              directions: apart
              distances: [1, 2, 3, 4, 5]
              features:
                &cooccurrence [
                  energy,
                  contrast,
                  corr,
                  joint_var,
                  inv_diff_mom,
                  sum_avg,
                  sum_var,
                  sum_entr,
                  joint_entr,
                  diff_var,
                  diff_entr,
                ]
            - use: glrlm
              dimensions: 2D
              directions: apart
              features: &runs [sre, lre, glnu, rlnu, r_perc]
        - filter: { use: absolute-gradient, dimensions: 2 }
          families: &gradient [{ use: statistics, features: [cov, skew, kurt, qcod] }]
  # The whole tumour: 13 directions.
  - use: volume
    name: 3d
    columns: '{name}_{sequence}_{feature}'
    features:
      resegment: { sigma: 3 }
      discretise: { bins: 64, over: resegmentation }
      images:
        - families:
            - *histogram
            - { use: glcm, directions: apart, distances: [1, 2, 3, 4, 5], features: *cooccurrence }
            - { use: glrlm, directions: apart, features: *runs }
        - filter: { use: absolute-gradient, dimensions: 3 }
          families: *gradient

analysis:
  # The more probable class is predicted. Remove this line to choose a threshold in each fold.
  threshold: { use: fixed, value: 0.5 }
  # All on the same folds, and compared by McNemar's test.
  arms:
    - { name: 3D, features: ['3d_*'] }
    - { name: 2D, features: ['2d_*'] }
    - { name: '3D {sequence}', features: ['3d_{sequence}_*'] }
    - { name: '2D {sequence}', features: ['2d_{sequence}_*'] }
  # For the paper's alternative, replace the selectors by: steps: [{ use: pca, variance: 0.98 }]
  models:
    - {
        name: naive Bayes,
        selectors: &selection [{ use: entropy-mdl, atMost: 100 }],
        learner: { use: naive-bayes },
      }
    - { name: 5 nearest neighbours, selectors: *selection, learner: { use: knn, neighbours: 5 } }
    - {
        name: decision tree,
        selectors: *selection,
        learner: { use: cart, criterion: information-gain },
      }
    - { name: SVM, selectors: *selection, learner: { use: svm, kernel: rbf } }
    - { name: neural network, selectors: *selection, learner: { use: network } }
    - {
        name: logistic regression,
        selectors: *selection,
        learner: { use: logistic, l1Ratio: 0, penalty: 0.05 },
      }
  validation:
    - { use: leave-one-out }
    - { use: k-fold, folds: 10, repeats: 1 }
    # The paper's interval, which takes far longer:
    # - { use: bootstrap, repeats: 1000, test: half }
  # The paper selected features before validating. Set this to see what that adds.
  audit: false
