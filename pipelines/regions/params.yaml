tower: google/siglip2-base-patch16-224

rounding:
  step: 0.3 # in standard deviations of a row of weights, which then take under 4 bits each
  photos: 64 # of BSDS500's training images, on which rounding errors are made up for
  patches: 256
