"""Builds typed clauses from left to right. Tags delimit the base phrases, and dependency arcs decide what they modify.

Each `parse` method reads a prefix of its words, and the length of the result's `words` says how long it was. An arc is
overruled only where it conflicts with word order or with a correlative.
"""
