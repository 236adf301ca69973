"""Extension to full depth, updates from a cast, channel features and ray tracing."""
