"""Questions to simulators and Bayes nets."""
