name: resnet50.a1_in1k
layers: [2, 3]
