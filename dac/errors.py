"""The errors that dac raises on purpose."""


class DacError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""

    def __init__(self, message: str, code: str = "error") -> None:
        super().__init__(message)
        self.code = code


class JudgeUnavailableError(DacError):
    """The judge cannot work at all, so trying the next claim would only fail again."""


def cause(error: BaseException) -> str:
    """What went wrong, in a few words that fit into a message."""
    if isinstance(error, OSError) and error.strerror:
        return error.strerror
    if isinstance(error, ImportError) and "DLL load failed" in str(error):
        return (
            "a library could not be loaded. Install Microsoft's Visual C++ Redistributable, "
            "which it needs, from https://aka.ms/vs/17/release/vc_redist.x64.exe"
        )
    return " ".join(str(error).split())[:300].rstrip(".") or type(error).__name__
