"""The methods of the plot generics, by the class that R gives a value."""

METHODS: dict[tuple[str, str], object] = {}
