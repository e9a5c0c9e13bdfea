name: vgg16.tv_in1k
layers: [3, 4] # conv10 and conv13
frozen: [_0., _2., _5., _7., _10., _12., _14., _17., _19.] # conv1 to conv9
