name: resnet18.a1_in1k
layers: [2, 3]
