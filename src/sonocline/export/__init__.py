"""One small writer for each sonar, acoustic or map format."""
