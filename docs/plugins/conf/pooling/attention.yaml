_target_: my_parts.AttentionPooling
scales: 2
points: 25
heads: 4 # any other key goes to the class
