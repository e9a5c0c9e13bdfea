"""The settings of a training: their types, and composing them from `conf/`."""
