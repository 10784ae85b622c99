"""Profiles, motifs, discords, regimes, shapelets and clustering. Arrays in, results out."""
