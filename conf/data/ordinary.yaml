# Rooms and everyday photos, for levelling. docs/horizons.md has the layout.
name: ordinary
urls: []
unlabelled: true
