tower: google/siglip2-base-patch16-224

quantisation:
  step: 0.3 # in standard deviations of a row of weights, which then take under 4 bits each
  photos: 64 # of BSDS500's training images, on which rounding errors are made up for
  patches: 256

naming:
  patches: 400 # of 16 px, to which a photo is resized
  context: 0.25 # how much of the whole photo's embedding is taken from a region's
  temperature: 0.005 # of the softmax over similarities
  sure: 0.5 # the probability that an answer needs

# Added to the similarity of each kind of phrase in vocabulary.csv.
offsets: { thing: 0.0, stuff: 0.02, part: -0.02 }

corrections:
  decay: 5.0e-7 # on their squares
  anchor: 0.03 # the weight of keeping BSDS500's segments as they were named
  iterations: 60

examples:
  every: { siftflow: 3, bsds500: 2 } # of the training images
  smallest: 0.005 # of the image
  # SIFT Flow's labels cover these too.
  also:
    desert: [sand.n.01, dune.n.01, soil.n.02]
    field: [grass.n.01]
    mountain: [natural_elevation.n.01]
    river: [body_of_water.n.01]
    rock: [cliff.n.01]
    sand: [beach.n.01, dune.n.01]
    sea: [body_of_water.n.01]
    sidewalk: [pavement.n.01]

labels:
  smallest: 0.003 # of the image; a smaller segment is less than one patch, and gets no name

claim:
  every: 4 # of BSDS500's test images; each is matched in 13 ways
  thresholds: 6
  shortest: 20 # steps along a boundary whose labellers are counted
