# Horizon Lines in the Wild. Its authors send the images on request:
# https://mvrl.cse.wustl.edu/datasets/hlw/
name: hlw
urls: []
synthetic: false
