"""The trainable models, pretrained encoders and checkpoints."""
