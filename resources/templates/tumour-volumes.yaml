# The volumes, place and response of each tumour, with no outcome to predict.
# It writes measurements.csv, with a row for each exam. See docs/reference/measurements.md.
name: tumour-volumes
question: How large is each tumour, where does it lie, and has it changed?

exams: each

# What the values of the label map mean, unless the cohort has named them already.
labels: brats

regions:
  - { name: whole, use: labels }
  - { name: core, use: labels, labels: [necrosis, enhancing] }
  - { name: enhancing, use: labels, labels: [enhancing] }
  - { name: necrosis, use: labels, labels: [necrosis] }
  - { name: oedema, use: labels, labels: [oedema] }

measurements:
  - { use: size }
  - { use: place, regions: [whole], columns: '{feature}' }
  - { use: proportion, of: whole, regions: [core, enhancing, necrosis, oedema] }
  - { use: lesions, regions: [whole, enhancing] }
  - { use: rim-thickness, regions: [enhancing], around: necrosis }
  - { use: vasari, regions: [whole], columns: '{feature}' }
  # For patients with several exams. For non-enhancing tumours, write instead:
  # - { use: response, regions: [whole], minorResponse: true }
  - { use: response, regions: [enhancing] }
