"""Values as R holds them, and the conversions to and from Python: for R's files and the oracle."""
