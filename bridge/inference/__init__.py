"""A trained model at work: predictions, evaluation and explanations."""
