name: siftflow # photos for the accurate model to label
urls:
  - http://www.cs.unc.edu/~jtighe/Papers/ECCV10/siftflow/SiftFlowDataset.zip
synthetic: false
