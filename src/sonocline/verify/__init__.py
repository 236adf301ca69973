"""Scores of forecasts over rolling origins."""
