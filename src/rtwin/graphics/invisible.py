"""Results that R returns invisibly."""

from typing import Any

from rtwin.graphics.viewers import ipython_shell


class Invisible:
    """Shows in a notebook only once it has a name, so that no numbers follow each plot."""

    is_invisible = True

    def _ipython_display_(self) -> None:
        shell = ipython_shell()
        variables = (value for name, value in shell.user_ns.items() if name.strip("_0123456789"))
        if not self.is_invisible or any(value is self for value in variables):
            shell.display_pub.publish({"text/plain": repr(self)})


class InvisibleList(Invisible, dict[str, Any]):
    """A named list that a plot function returns."""
