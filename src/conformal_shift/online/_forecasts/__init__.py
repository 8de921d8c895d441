"""Intervals for a long table of forecasts.

A *stream* is the rows of one series, lead and `within` value, and learns on its own. `reading`
turns the table into rows, `counting` plays their outcomes through the `learners`, and the `ledger`
keeps the result, which `storage` writes. In a message, `name` is an argument of the function.
"""
