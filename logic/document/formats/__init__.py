"""One reader for each file format. Each returns a `Source`, and imports its library when it first runs."""
