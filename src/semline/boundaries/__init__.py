"""Boundary detection with WordNet priors (Hoogs and Collins), and with learnt edges."""
