# Generated landscapes, for trying the pipeline. Scores on them say nothing about photos.
name: synthetic
urls: []
synthetic: true
