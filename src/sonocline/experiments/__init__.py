"""The three papers' studies, each as data plus a few calls."""
