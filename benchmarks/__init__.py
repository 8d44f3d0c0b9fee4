"""Measurements of speed and of the audit's accuracy, each beside its peers."""
