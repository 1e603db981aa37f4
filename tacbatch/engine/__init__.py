"""The BART + VQ-VAE picture engine. It imports nothing else of ours, so it runs on a bare GPU host."""
