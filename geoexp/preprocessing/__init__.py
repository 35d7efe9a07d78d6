"""Imputation, scaling, selection and PCA, all fitted on training rows only."""
