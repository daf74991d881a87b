"""Links that `--loose` and `--align` assume. A result lists each one that its verdict depends on."""
