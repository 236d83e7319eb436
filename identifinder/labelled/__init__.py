"""Labelled text as arrays, the parts held out of it, and calibration on those."""
