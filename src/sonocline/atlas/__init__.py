"""The bundled climatology and sea floor, and the simulated ocean."""
