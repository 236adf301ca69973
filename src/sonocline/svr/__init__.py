"""Solvers for ε-support vector regression with a Gaussian kernel, many problems at a time."""
