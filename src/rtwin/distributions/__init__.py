"""One module a family, with its d, p, q and r functions over one shared driver."""
