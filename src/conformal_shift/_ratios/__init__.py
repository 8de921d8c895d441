"""Density ratios and class weights."""
