"""R's base plots on matplotlib."""
