"""Refinement, the thermocline and its lateral boundary, and the mixed layer."""
