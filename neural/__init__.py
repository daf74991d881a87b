"""The networks and their trainer. This package knows only tensors; `logicqa.bridge` makes them from text."""
