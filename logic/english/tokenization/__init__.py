"""Turns a `Document` into segments of tokens, each of which the reader can take as one sentence.

tokens -> lists, records, scopes -> composition -> segmentation
"""
