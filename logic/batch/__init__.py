"""Runs a command over one text or a JSON Lines batch.

rows         a JSON Lines file as rows
executors    an ordered, streaming map over any executor; the local process pool
cluster      a Dask cluster as an executor
execution    a job over chunks of rows, with each failure confined to its row
jobs         what each command computes for its rows
interactive  follow-up questions on the terminal
runner       from the input file to the output file, with a progress bar
api          `infer_graphs`, on the caller's executor
"""
