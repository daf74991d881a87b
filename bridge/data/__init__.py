"""Questions from files to tensors: readers, question sets, graphs, tokenization and features."""
