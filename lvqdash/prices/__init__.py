"""The cost of work, by which it is cut into parts, and refused if it is too much.

A price is the rough time of one step, in microseconds on a machine where the benchmarks' yardstick takes 35 ms. Work is
always counted in prices and never by the clock, so that it is cut at the same places on every machine.
"""
