"""Real R: finding it, installing it and running it in a worker."""
