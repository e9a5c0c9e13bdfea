# York Urban, Eurasian Cities and Horizon-UAV, for levelling. docs/horizons.md has the layout.
name: horizons
urls: []
unlabelled: true
