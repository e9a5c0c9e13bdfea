# Line pooling from two scales.
kind: line
scales: 2
points: 25 # M: one for each pixel across conv13
