"""Proof steps, counterexamples and the reasons for an unknown verdict, in English."""
