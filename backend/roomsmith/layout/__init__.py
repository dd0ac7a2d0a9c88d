"""Where things go: validity, the teacher, the two networks, their sampler and training."""
