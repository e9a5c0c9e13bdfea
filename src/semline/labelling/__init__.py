"""Check a data set's labels, and hand predictions to LabelMe for correcting."""
