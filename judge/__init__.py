"""A local judge for competitive programming. `__all__` is the whole public API; see docs/api.md."""

__version__ = "0.4.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api.public import *  # noqa: F403
    from judge.api.public import __all__ as __all__
else:
    import sys

    class _Package(type(sys)):
        def __setattr__(self, name: str, value: object) -> None:
            """Importing the folder spec/ must not hide the function `judge.spec`."""
            if not (name == "spec" and isinstance(value, type(sys))):
                super().__setattr__(name, value)

    sys.modules[__name__].__class__ = _Package

    # The API is imported on first use, so that `judge --help` does not wait for it.
    def __getattr__(name: str) -> object:
        if name == "__all__" or not name.startswith("_"):  # tools probe for private names
            from judge.api import public

            if name in ("__all__", *public.__all__):
                return getattr(public, name)
        raise AttributeError(f"module 'judge' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
