# Your own data set: $SEMLINE_DATA/own, or the folder given to `semline train --data`.
name: own
urls: []
synthetic: false
