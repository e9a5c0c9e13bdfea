# Line pooling from two scales.
_target_: semline.network.pooling.LinePooling
scales: 2
points: 25 # M: one for each pixel across conv13
