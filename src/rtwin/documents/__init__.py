"""R and Python documents as one sequence of prose and chunks."""
