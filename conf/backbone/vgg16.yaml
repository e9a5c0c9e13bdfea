defaults: [timm, _self_]
name: vgg16.tv_in1k
layers: [3, 4] # conv10 and conv13
