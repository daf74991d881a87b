"""A training run: its settings, callbacks, directory and report."""
