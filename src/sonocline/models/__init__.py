"""The model interface, the baselines, `auto`, and what serves every model."""
