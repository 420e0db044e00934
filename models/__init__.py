"""Forecasting models and their scores: arrays in, arrays out."""
